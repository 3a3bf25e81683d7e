import { randomBytes } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { open, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline as join } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { Refusal } from '../../core/refusal.ts';

/** The same on both engines: a time of Better Auth's is ISO text, JSON is text, and a boolean is 0 or 1. */
export type Value = string | number | null | { base64: string };

export interface Heading {
  setherion: 'backup';
  /** The number of the database's last migration. */
  format: number;
  release: string;
  createdAt: string;
  secret: string;
}

/** A backup is gzipped lines of JSON: its heading, each table followed by its rows, and an end. Gzip brings the checksum. */
export type Line = Heading | { table: string; columns: string[] } | Value[] | { end: true };

const beginning = Buffer.from('{"setherion":"backup"');

/** Under `file` there is never less than a whole backup, and only its owner can read it. */
export async function writeLines(file: string, lines: AsyncIterable<Line>, signal?: AbortSignal): Promise<void> {
  async function* texts() {
    let text = '';
    for await (const line of lines) {
      text += `${JSON.stringify(line)}\n`;
      if (text.length < 256 * 1024) continue;
      yield text;
      text = '';
    }
    yield text;
  }
  const draft = `${file}.${randomBytes(4).toString('hex')}.partial`;
  try {
    const output = createWriteStream(draft, { flags: 'wx', mode: 0o600, flush: true });
    await pipeline(texts, createGzip(), output, { signal });
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
  // The new name lasts through a power cut only once its folder is on the disk. Windows cannot open a folder.
  if (process.platform === 'win32') return;
  await using folder = await open(dirname(file));
  await folder.sync();
}

async function* splitLines(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let parts: Buffer[] = [];
  for await (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf(10); end !== -1; end = chunk.indexOf(10, start)) {
      yield Buffer.concat([...parts, chunk.subarray(start, end)]);
      parts = [];
      start = end + 1;
    }
    parts.push(chunk.subarray(start));
  }
}

const unpack = (file: string): AsyncIterable<Buffer> => join(createReadStream(file), createGunzip(), () => {});

/** Whether the file begins as a backup does. */
export async function isBackup(file: string): Promise<boolean> {
  try {
    for await (const chunk of unpack(file)) return beginning.equals(chunk.subarray(0, beginning.length));
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (syscall)
      throw new Refusal('invalid_input', `${file} cannot be read (${code}): check the path, and this user's rights.`);
  }
  return false;
}

/** Refuses a file that is cut short or damaged, at the latest after its last line. */
export async function* readLines(file: string): AsyncGenerator<Line> {
  const damaged = new Refusal(
    'invalid_input',
    `${file} is cut short or damaged: copy it again, or use another backup.`,
  );
  let last: Line | undefined;
  try {
    for await (const text of splitLines(unpack(file))) {
      last = JSON.parse(text.toString()) as Line;
      yield last;
    }
  } catch {
    throw damaged;
  }
  if (!last || !('end' in last)) throw damaged;
}
