import { randomBytes } from 'node:crypto';
import { crc32, deflateSync } from 'node:zlib';

function chunk(type, data) {
  const body = Buffer.concat([Buffer.from(type), data]);
  const framed = Buffer.concat([Buffer.alloc(4), body, Buffer.alloc(4)]);
  framed.writeUInt32BE(data.length);
  framed.writeUInt32BE(crc32(body), framed.length - 4);
  return framed;
}

/** A real PNG of grey noise, which takes about a byte a pixel. */
export function png(width = 4, height = 3, exif) {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 0, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  const rows = Array.from({ length: height }, () => Buffer.concat([Buffer.alloc(1), randomBytes(width)]));
  const chunks = [
    chunk('IHDR', header),
    ...(exif ? [chunk('eXIf', exif)] : []),
    chunk('IDAT', deflateSync(Buffer.concat(rows))),
    chunk('IEND', Buffer.alloc(0)),
  ];
  return Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex'), ...chunks]);
}

/** 52° 31' 12", as three fractions. */
export const latitude = Buffer.from('00000034000000010000001f000000010000000c00000001', 'hex');

/** EXIF that says that a photo lies on its side, and where it was taken. */
export const exif = Buffer.concat([
  Buffer.from('4d4d002a00000008', 'hex'),
  Buffer.from('0002' + '011200030000000100060000' + '882500040000000100000026' + '00000000', 'hex'),
  Buffer.from('0001' + '000200050000000300000038' + '00000000', 'hex'),
  latitude,
]);

export const svg = Buffer.from(
  '\uFEFF<?xml version="1.0"?>\r\n<!-- <b>Made</b> by hand -->\r\n<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 240 120"><rect width="240" height="120" rx="16" fill="teal"/><circle cx="120" cy="60" r="36" fill="gold"/></svg>',
);

/** How an iPhone's photo begins. */
export const heic = Buffer.from('\0\0\0\x18ftypheic\0\0\0\0mif1heic', 'latin1');
