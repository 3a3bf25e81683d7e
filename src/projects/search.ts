import { LRUCache } from 'lru-cache';
import { clip, textOf } from '../core/text.ts';
import { eachFile, type Files } from '../core/tree.ts';

export interface Match {
  path: string;
  line: number;
  text: string;
}

/** Photos are most of a project's bytes, and need reading only once to learn that they hold no text. */
const binaryHashes = new LRUCache<string, true>({ max: 20_000 });

/** Counts the lines on which `query` starts, in any letter case, and keeps `limit` of them from `offset` on. */
export async function searchFiles(files: Files, query: string, offset: number, limit: number) {
  // An accent may be part of its letter or follow it, and nobody can see which.
  const spellings = new Set([query, query.normalize('NFC'), query.normalize('NFD')]);
  const literal = (spelling: string) => spelling.split(/\r?\n/).map(RegExp.escape).join('\\r?\\n');
  const pattern = new RegExp([...spellings].map(literal).join('|'), 'giu');
  const matches: Match[] = [];
  let total = 0;

  const tree = new Map(files.tree.entries().filter(([, { hash }]) => !binaryHashes.get(hash)));
  for await (const [path, content, { hash }] of eachFile({ tree, read: files.read })) {
    const text = textOf(content)?.replace(/^\uFEFF/, '');
    if (text === undefined) {
      binaryHashes.set(hash, true);
      continue;
    }
    let line = 1;
    let lineStart = 0;
    for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
      let lineEnd = endOfLine(text, lineStart);
      while (lineEnd < found.index) {
        line++;
        lineStart = lineEnd + 1;
        lineEnd = endOfLine(text, lineStart);
      }
      if (total >= offset && matches.length < limit) {
        // On a minified line, the start says nothing about the match.
        const from = found.index - lineStart > 160 ? found.index - 60 : lineStart;
        matches.push({ path, line, text: clip(text.slice(from, lineEnd).trimEnd().toWellFormed(), 240) });
      }
      total++;
      pattern.lastIndex = lineEnd + 1;
    }
  }
  return { matches, total };
}

function endOfLine(text: string, from: number): number {
  const end = text.indexOf('\n', from);
  return end === -1 ? text.length : end;
}
