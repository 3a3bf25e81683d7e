import { crc32 } from 'node:zlib';
import type { PictureKind } from './picture-kinds.ts';

/** What stands before EXIF's TIFF header in JPEG and AVIF, in WebP, and in PNG. */
const exifStart = /(?:Exif\0\0|EXIF.{4}|eXIf)(?=II\*\0|MM\0\*)/gs;
const xmpPlace = /(?<=:GPS(?:Latitude|Longitude)(?:=["']|>))[\d.,+-]+/g;

const gpsTag = 0x8825;
const entryBytes = 12;
/** By TIFF's number for each type. */
const valueBytes = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8];

/** A real file has a few blocks, a few dozen entries in a directory, and short values. This bounds a damaged one's cost. */
const most = { blocks: 16, entries: 256, valueBytes: 1024 };

/** Empties the GPS directory where it is, so that no offset moves and the orientation stays. */
function eraseGps(tiff: Buffer): void {
  const read = (at: number, bytes: number) =>
    at + bytes > tiff.length ? 0 : tiff[0] === 0x49 ? tiff.readUIntLE(at, bytes) : tiff.readUIntBE(at, bytes);
  const erase = (at: number, bytes: number) => tiff.subarray(at, at + bytes).fill(0);
  const entriesAt = (at: number) =>
    Array.from({ length: Math.min(read(at, 2), most.entries) }, (_, index) => at + 2 + index * entryBytes);

  const pointer = entriesAt(read(4, 4)).find((entry) => read(entry, 2) === gpsTag);
  const directory = pointer && read(pointer + 8, 4);
  if (!directory) return;
  for (const entry of entriesAt(directory)) {
    const bytes = (valueBytes[read(entry + 2, 2)] ?? 0) * read(entry + 4, 4);
    if (bytes > 4 && bytes <= most.valueBytes) erase(read(entry + 8, 4), bytes);
    erase(entry, entryBytes);
  }
  erase(directory, 2);
}

function renewChecksums(png: Buffer): void {
  for (let at = 8; at + 12 <= png.length; ) {
    const end = at + 8 + png.readUInt32BE(at);
    if (end + 4 > png.length) return;
    png.writeUInt32BE(crc32(png.subarray(at + 4, end)), end);
    at = end + 4;
  }
}

/** The same picture without the coordinates at which it was taken, which publishing would show to everyone. */
export function withoutLocation(content: Uint8Array, kind: PictureKind): Buffer {
  const text = Buffer.from(content).toString('latin1');
  const cleaned = Buffer.from(
    text.replace(xmpPlace, (place) => place.replace(/\d/g, '0')),
    'latin1',
  );
  for (const found of text.matchAll(exifStart).take(most.blocks))
    eraseGps(cleaned.subarray(found.index + found[0].length));
  if (kind === 'png' && !cleaned.equals(content)) renewChecksums(cleaned);
  return cleaned;
}
