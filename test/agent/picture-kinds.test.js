import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { identifyPicture, pictureKinds } from '../../src/core/picture-kinds.ts';
import { withoutLocation } from '../../src/core/picture-location.ts';
import { exif, heic, latitude, png, svg } from '../support/pictures.js';

const starts = ['\xff\xd8\xff\xe1', 'RIFF\0\0\0\0WEBPVP8 ', 'GIF89a', 'icns', '\0\0\0\x10ftypavif\0\0\0\0', 'II*\0'];

test('a damaged file is a known kind or none, and never an error', () => {
  const start = fc.constantFrom(png(), svg, heic, ...starts.map((text) => Buffer.from(text, 'latin1')));
  const rest = fc.oneof(fc.uint8Array(), fc.uint8Array({ max: 1, minLength: 40 }));
  const property = fc.property(start, fc.nat(60), rest, (head, length, tail) => {
    const kind = identifyPicture(Buffer.concat([head.subarray(0, length), tail]))?.kind;
    expect([undefined, ...Object.keys(pictureKinds)]).toContain(kind);
  });
  fc.assert(property, { seed: 7, numRuns: 2000 });
});

test('a photo loses its place, and keeps its size and orientation', () => {
  const segment = (marker, data) => Buffer.concat([Buffer.from([0xff, marker, 0, data.length + 2]), data]);
  const photo = Buffer.concat([
    Buffer.from([0xff, 0xd8]),
    segment(0xe1, Buffer.concat([Buffer.from('Exif\0\0'), exif])),
    segment(0xe1, Buffer.from('<x exif:GPSLatitude="52,31.2N"><exif:GPSLongitude>13,24.3E</exif:GPSLongitude></x>')),
    segment(0xc0, Buffer.from([8, 0, 3, 0, 4, 1, 1, 17, 0])),
  ]);
  const cleaned = withoutLocation(photo, 'jpg');
  expect([latitude, '52,31', '13,24'].filter((place) => cleaned.includes(place))).toEqual([]);
  expect(identifyPicture(cleaned)).toEqual({ kind: 'jpg', size: { width: 3, height: 4 } });
});

test('damaged EXIF is no error, and a picture with none stays as it is', () => {
  const property = fc.property(fc.nat(exif.length - 1), fc.nat(255), (at, byte) => {
    const picture = png(4, 3, exif.with(at, byte));
    expect(withoutLocation(picture, 'png')).toHaveLength(picture.length);
  });
  fc.assert(property, { seed: 7, numRuns: 500 });
  const plain = png();
  expect(withoutLocation(plain, 'png')).toEqual(plain);
});

test.each([
  ['<svg></svg>', 'svg'],
  [`<?xml version="1.0"?><!DOCTYPE svg [<!ENTITY a "${'x'.repeat(2000)}">]>\n<svg\nwidth="100%"/>`, 'svg'],
  ['<!doctype html><html><svg width="1" height="1"></svg></html>', undefined],
  ['export default () => <svg width="1" height="1" />', undefined],
])('SVG is told by its root element (%#)', (text, kind) => {
  expect(identifyPicture(Buffer.from(text))?.kind).toBe(kind);
});
