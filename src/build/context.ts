import { posix } from 'node:path';
import type { Problem } from '../core/problem.ts';
import { type Contents, type FileRef, type ReadContents, refOf, type Tree } from '../core/tree.ts';
import type { Alias } from './aliases.ts';
import { assetFolder } from './assets.ts';
import { createShelf, type Shelf } from './packages/shelf.ts';
import type { Fault } from './problems.ts';
import type { BuildInput } from './types.ts';

export interface ProjectFile extends FileRef {
  path: string;
}

/** What the steps of one build share. */
export interface BuildContext {
  files: Tree;
  /** The texts of those `files` that the project lacks, and that the build took from the starter. */
  supplied: ReadonlyMap<string, string>;
  problems: Problem[];
  /** The names of the packages that the app's scripts and stylesheets import. */
  packages: Set<string>;
  shelf: Shelf;
  aliases: Alias[];
  /** What `import.meta.env` holds. */
  env: Record<string, string>;
  /** Things worth telling that are not problems. */
  notes: string[];
  site: Map<string, FileRef>;
  generated: Map<string, Uint8Array>;
  /** Kept until the build ends. */
  text(file: FileRef): Promise<string>;
  /** Not kept, for files that are only looked through. */
  content(file: FileRef): Promise<Uint8Array>;
}

export interface Output extends FileRef {
  content: Uint8Array;
}

export function createContext({ files, read, pins, shelf = createShelf('', pins) }: BuildInput): BuildContext {
  const content = batchedReader(read);
  return {
    files,
    supplied: new Map(),
    problems: [],
    packages: new Set(),
    shelf,
    aliases: [],
    env: {},
    notes: shelf.notes,
    site: new Map(),
    generated: new Map(),
    text: textReader(content),
    content,
  };
}

/** Reads together everything that is asked for in one turn of the event loop. */
function batchedReader(read: ReadContents): BuildContext['content'] {
  let batch: { hashes: string[]; contents: Promise<Contents> } | undefined;
  return async ({ hash }) => {
    if (!batch) {
      const hashes: string[] = [];
      const contents = new Promise(setImmediate).then(() => {
        batch = undefined;
        return read(hashes);
      });
      batch = { hashes, contents };
    }
    batch.hashes.push(hash);
    return (await batch.contents).get(hash) as Uint8Array;
  };
}

function textReader(content: BuildContext['content']): BuildContext['text'] {
  const texts = new Map<string, Promise<string>>();
  const decoder = new TextDecoder();
  return (file) => {
    const text = texts.get(file.hash) ?? content(file).then((bytes) => decoder.decode(bytes));
    texts.set(file.hash, text);
    return text;
  };
}

export function report(context: BuildContext, path: string, faults: Fault[]): void {
  for (const { line, message } of faults) context.problems.push({ path, line, message });
}

export function outputOf(text: string): Output {
  const content = new TextEncoder().encode(text);
  return { ...refOf(content), content };
}

/** Adds a file to the site and returns its URL. */
export function emit(context: BuildContext, sitePath: string, file: FileRef | Output): string {
  context.site.set(sitePath, { hash: file.hash, bytes: file.bytes });
  if ('content' in file) context.generated.set(file.hash, file.content);
  return `/${sitePath}`;
}

/** Adds a file under a name made of its content's hash, and of no character that needs escaping anywhere. */
export function emitHashed(context: BuildContext, path: string, file: FileRef | Output): string {
  const { name, ext } = posix.parse(path);
  const label = name.replace(/[^\w-]+/g, '-').slice(0, 40);
  return emit(context, `${assetFolder}${label}-${file.hash.slice(0, 16)}${ext.toLowerCase()}`, file);
}
