import { isUtf8 } from 'node:buffer';
import { Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { promisify } from 'node:util';
import { constants, crc32, deflateRaw, deflateRawSync, inflateRaw, inflateRawSync } from 'node:zlib';
import { BlobReader, configure, type FileEntry, Uint8ArrayReader, ZipReader, ZipWriter } from '@zip.js/zip.js';
import { limits, megabytes } from '../core/limits.ts';
import { Refusal } from '../core/refusal.ts';
import { quote } from '../core/text.ts';
import { type Entry, isNeverKept, refuseManyEntries, refuseOutside } from './select.ts';

configure({ useWebWorkers: false });

const methods = { stored: 0, deflated: 8 };

export const zipTooLarge = () =>
  new Refusal(
    'too_large',
    `The zip is over the limit of ${megabytes(limits.zipBytes)}: leave node_modules and large files out.`,
  );

/** A zip's directory is read in one piece, at whatever size the zip states. */
class BoundedReader extends BlobReader {
  override readUint8Array(index: number, length: number) {
    if (length <= limits.zipDirectoryBytes) return super.readUint8Array(index, length);
    const most = megabytes(limits.zipDirectoryBytes);
    throw new Refusal(
      'too_large',
      `The zip's list of files is over the limit of ${most}: leave node_modules and .git out.`,
    );
  }
}

/** What a zip holds, less what no project keeps. Nothing is inflated until it is read. */
export async function readZip(zip: Blob): Promise<Entry[]> {
  if (zip.size > limits.zipBytes) throw zipTooLarge();
  const reader = new ZipReader(new BoundedReader(zip), {
    filenameValidation: 'tolerant',
    // macOS writes UTF-8 without saying so. Other names that are not marked are CP437, as the format has it.
    decodeText: (bytes) => (isUtf8(bytes) ? Buffer.from(bytes).toString() : undefined),
  });
  const entries: Entry[] = [];
  let seen = 0;
  try {
    for await (const entry of reader.getEntriesGenerator()) {
      refuseManyEntries(++seen, entries.length);
      if (seen % 200 === 0) await setImmediate();
      const name = entry.filename;
      if (entry.directory || name.endsWith('\\')) continue;
      refuseOutside(name);
      if (isNeverKept(name)) continue;
      if (entry.encrypted) throw new Refusal('invalid_input', 'The zip is encrypted: make it again with no password.');
      entries.push({ name, bytes: entry.uncompressedSize, isLink: entry.symlink, read: () => readEntry(zip, entry) });
    }
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal('invalid_input', 'This is not a zip, or it is damaged: make or download it again.');
  }
  return entries;
}

/** Up to this size, inflating takes less than handing the work to another thread. */
const smallBytes = 64 * 1024;

const localHeader = { bytes: 30, signature: 0x04034b50, nameLengthAt: 26, extraLengthAt: 28 };

/** An entry as the zip has it. The library would set up a chain of streams, which costs more than all else in an import. */
async function packedBytes(zip: Blob, { offset, compressedSize }: FileEntry): Promise<Uint8Array> {
  const header = Buffer.from(await zip.slice(offset, offset + localHeader.bytes).arrayBuffer());
  if (header.readUInt32LE() !== localHeader.signature) throw new Error('No entry begins here.');
  const start =
    offset +
    header.length +
    header.readUInt16LE(localHeader.nameLengthAt) +
    header.readUInt16LE(localHeader.extraLengthAt);
  return zip.slice(start, start + compressedSize).bytes();
}

/** Into room of the stated size, so that an entry which understates it fails at once. */
async function unpack(zip: Blob, entry: FileEntry): Promise<Uint8Array> {
  const { compressionMethod, compressedSize, uncompressedSize } = entry;
  // No tool packs a file into much more than its size, so this bounds what is read.
  if (compressedSize > 2 * uncompressedSize + 1024) throw new Error('Larger than its content.');
  if (compressionMethod === methods.stored) return packedBytes(zip, entry);
  if (compressionMethod === methods.deflated) {
    const room = { maxOutputLength: uncompressedSize + 1, chunkSize: uncompressedSize + constants.Z_MIN_CHUNK };
    const packed = await packedBytes(zip, entry);
    return uncompressedSize > smallBytes ? promisify(inflateRaw)(packed, room) : inflateRawSync(packed, room);
  }
  const content = new Uint8Array(uncompressedSize);
  let filled = 0;
  const write = (chunk: Uint8Array) => {
    content.set(chunk, filled);
    filled += chunk.length;
  };
  await entry.getData(new WritableStream({ write }));
  return content;
}

async function readEntry(zip: Blob, entry: FileEntry): Promise<Uint8Array> {
  const content = await unpack(zip, entry).catch(() => undefined);
  if (content?.length === entry.uncompressedSize && crc32(content) === entry.crc32) return content;
  throw new Refusal(
    'invalid_input',
    `${quote(entry.filename)} in the zip is damaged, or packed in an unusual way: make or download the zip again.`,
  );
}

const packedAlready = /\.(png|jpe?g|gif|webp|avif|woff2?|mp[34]|webm|zip|gz)$/i;

export type ZipFile = [path: string, content: Uint8Array | AsyncIterable<Uint8Array>, ...unknown[]];

/** Deflating what cannot shrink is the slowest of all, so a large file is judged by a piece from its middle. */
function mayShrink(path: string, content: Uint8Array): boolean {
  if (packedAlready.test(path)) return false;
  const piece = content.subarray(content.length / 2).subarray(0, 16 * 1024);
  return content.length <= smallBytes || deflateRawSync(piece).length < piece.length;
}

/** One call to zlib, since setting up the library's chain of streams costs more than deflating a source file. */
async function addWhole(writer: ZipWriter<unknown>, path: string, content: Uint8Array): Promise<void> {
  const deflated = mayShrink(path, content) ? await promisify(deflateRaw)(content) : content;
  const shrank = deflated.length < content.length;
  await writer.add(path, new Uint8ArrayReader(shrank ? deflated : content), {
    passThrough: true,
    compressionMethod: shrank ? methods.deflated : methods.stored,
    uncompressedSize: content.length,
    crc32: crc32(content),
  });
}

/** A zip that takes each file only when its reader is ready for more. */
export function writeZip(files: AsyncIterable<ZipFile>) {
  let fail: (error: unknown) => void;
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
    start(controller) {
      fail = (error) => controller.error(error);
    },
  });
  async function fill() {
    const writer = new ZipWriter(writable);
    for await (const [path, content] of files) {
      if (content instanceof Uint8Array) await addWhole(writer, path, content);
      else
        await writer.add(
          path,
          Readable.toWeb(Readable.from(content)) as ReadableStream,
          packedAlready.test(path) ? { level: 0 } : {},
        );
    }
    await writer.close();
  }
  fill().catch((error) => fail(error));
  return readable;
}
