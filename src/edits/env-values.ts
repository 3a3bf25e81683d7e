import { parseEnv } from 'node:util';
import { isEnvFile } from '../core/env-files.ts';
import { Refusal } from '../core/refusal.ts';
import { quote } from '../core/text.ts';
import { type Files, readOne, readThrough, refOf } from '../core/tree.ts';
import type { Change } from '../projects/changes.ts';
import { normalizePath } from '../projects/paths.ts';

async function entriesOf(files: Files, hash: string) {
  return Object.entries(parseEnv(new TextDecoder().decode(await readOne(files.read, hash))));
}

/** Blanking a value such as `1` or `true` wherever it stands would garble messages, and hide nothing. */
const isTelling = (value: string) => value.length >= 4 && !/^(true|false)$/i.test(value);

/** Gives a function that copies a JSON value with these files' `.env` values taken out of every text but a `path`. */
export async function envBlanker(files: Files): Promise<<T>(value: T) => T> {
  const values: string[] = [];
  for (const [path, { hash }] of files.tree) {
    if (!isEnvFile(path)) continue;
    for (const [, value = ''] of await entriesOf(files, hash))
      values.push(...value.split('\n').map((line) => line.trim()));
  }
  const forms = values
    .filter(isTelling)
    .flatMap((value) => [value, JSON.stringify(value).slice(1, -1), encodeURI(value), encodeURIComponent(value)])
    .sort((a, b) => b.length - a.length);
  const blank = (key: string, value: unknown) =>
    typeof value === 'string' && key !== 'path'
      ? forms.reduce((text, form) => text.replaceAll(form, '<hidden>'), value)
      : value;
  return (value) => JSON.parse(JSON.stringify(value), blank);
}

/** The same files, but with only the names left in each `.env`. What the model reads goes to its provider. */
export async function withoutEnvValues(files: Files): Promise<Files> {
  const tree = new Map(files.tree);
  const masked = new Map<string, Uint8Array>();
  for (const [path, { hash }] of files.tree) {
    if (!isEnvFile(path)) continue;
    const entries = await entriesOf(files, hash);
    // The parser takes a stray line of an unquoted multi-line value for a name, and base64's padding for its value.
    const lines = entries
      .filter(([name, value = '']) => /^[A-Z_][A-Z0-9_]*$/.test(name) && (name.includes('_') || /[^=]/.test(value)))
      .map(([name]) => `${name}=<hidden>\n`);
    const content = Buffer.from(lines.join(''));
    const ref = refOf(content);
    tree.set(path, ref);
    masked.set(ref.hash, content);
  }
  return { tree, read: readThrough(masked, files.read) };
}

/** A model that cannot see a file's values could only destroy them, or move them to where it can. */
export function refuseEnvChanges(changes: readonly Change[]): void {
  const path = changes
    .flatMap(({ path, move_to }) => (move_to ? [path, move_to] : [path]))
    .find((path) => isEnvFile(normalizePath(path)));
  if (path === undefined) return;
  throw new Refusal(
    'forbidden',
    `${quote(path)} holds the owner's settings and cannot be changed in an edit: say in your answer which values they should set.`,
  );
}
