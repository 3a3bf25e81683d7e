import { isEnvFile, parseEnvFile } from '../core/env-files.ts';
import { type Files, readOne } from '../core/tree.ts';

/** Hiding a value such as `1` or `true` would garble the text and keep no secret. */
const isTelling = (value: string) => value.length >= 4 && !/^(true|false)$/i.test(value);

const hidden = '<hidden>';

/** Longer than what ordinary text shares with a value, as "https://…" does. */
const shortestPart = 12;

/** How many characters end `before` and also begin `after`, if that is enough to tell. */
function overlap(before: string, after: string): number {
  for (let length = Math.min(before.length, after.length); length >= shortestPart; length--) {
    if (before.endsWith(after.slice(0, length))) return length;
  }
  return 0;
}

/** A message that quotes a long value keeps only its start, or its two ends, beside an ellipsis. */
function withoutCutValues(text: string, values: string[]): string {
  return text
    .split('…')
    .map((piece, at, { length }) => {
      const head = at > 0 ? Math.max(...values.map((value) => overlap(value, piece))) : 0;
      const tail = at < length - 1 ? Math.max(...values.map((value) => overlap(piece, value))) : 0;
      return (head ? hidden : '') + piece.slice(head, piece.length - tail) + (tail ? hidden : '');
    })
    .join('…');
}

/** Gives a function that takes the values of the project's `.env` files out of what a page has shown or logged. */
export async function envBlanker({ tree, read }: Files): Promise<(text: string) => string> {
  const forms = new Set<string>();
  for (const [path, { hash }] of tree) {
    if (!isEnvFile(path)) continue;
    const values = Object.values(parseEnvFile(new TextDecoder().decode(await readOne(read, hash))));
    // A page may show one line of a value, or the parts of it around a reference to another.
    for (const value of values
      .flatMap((whole = '') => [whole, ...whole.split(/\n|\$\w+|\$\{\w+(?::?[-+])?|\}/)])
      .filter(isTelling)) {
      const shown = value.trim().replace(/\s+/g, ' ');
      const escaped = [JSON.stringify(shown).slice(1, -1), shown.replaceAll("'", "''")];
      const inAddress = [encodeURIComponent(value), encodeURI(value), URL.parse(value)?.host ?? ''];
      for (const form of [value, shown, ...escaped, ...inAddress].filter(isTelling)) forms.add(form);
    }
  }
  if (forms.size === 0) return (text) => text;
  const longestFirst = [...forms].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(longestFirst.map(RegExp.escape).join('|'), 'gi');
  return (text) => withoutCutValues(text, longestFirst).replace(pattern, hidden);
}
