import { createCipheriv, createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { megabyte } from '../../src/core/limits.ts';
import { writeZip } from '../../src/transfer/zip.ts';
import { scratchFolder } from '../scratch.ts';

export type Files = Map<string, Uint8Array>;

export interface Size {
  projects: number;
  files: number;
  versions: number;
}

/** The same bytes for the same seed, which no compression shrinks. */
export function noise(seed: string, bytes: number): Buffer {
  const key = createHash('sha256').update(seed).digest();
  return createCipheriv('aes-256-ctr', key, Buffer.alloc(16)).update(Buffer.alloc(bytes));
}

/** An app of that many files, whose entry imports every module. It has no packages, so no install is timed. */
export function appOf(files: number, seed: string): Files {
  const notes = { fields: { text: { type: 'text' } }, access: { read: 'anyone' } };
  const frame = {
    'package.json': '{ "name": "scale", "type": "module" }\n',
    'index.html': '<!doctype html><title>Scale</title><script type="module" src="/src/main.js"></script>\n',
    'backend.json': JSON.stringify({ collections: { notes } }),
  };
  const names = Array.from({ length: files - Object.keys(frame).length - 1 }, (_, at) => `part${at}`);
  const words = (name: string) => noise(`${seed} ${name}`, 512).toString('hex').replace(/.{32}/g, "  '$&',\n");
  const imports = names.map((name) => `import ${name} from './parts/${name}.js';\n`).join('');
  const texts = [
    ...Object.entries(frame),
    ['src/main.js', `${imports}document.body.append([${names}].join(' '));\n`] as const,
    ...names.map((name) => [`src/parts/${name}.js`, `export default [\n${words(name)}];\n`] as const),
  ];
  return new Map(texts.map(([path, text]) => [path, Buffer.from(text)]));
}

/** A small app, and that many files of a megabyte. */
export function heavyApp(megabytes: number, seed: string): Files {
  const files = appOf(20, seed);
  for (let at = 0; at < megabytes; at++) files.set(`public/${at}.bin`, noise(`${seed} ${at}`, megabyte));
  return files;
}

export async function zipOf(files: Files): Promise<Blob> {
  async function* each() {
    yield* files;
  }
  return new Response(writeZip(each())).blob();
}

export function folderOf(files: Files): string {
  const folder = scratchFolder('app');
  for (const [path, content] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}
