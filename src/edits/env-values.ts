import { isEnvFile, parseEnvFile } from '../core/env-files.ts';
import { Refusal } from '../core/refusal.ts';
import { quote } from '../core/text.ts';
import { type Files, readOne, readThrough, refOf } from '../core/tree.ts';
import type { Change } from '../projects/changes.ts';
import { normalizePath } from '../projects/paths.ts';

/** The same files, but with only the names left in each `.env`. What the model reads goes to its provider. */
export async function withoutEnvValues(files: Files): Promise<Files> {
  const tree = new Map(files.tree);
  const masked = new Map<string, Uint8Array>();
  for (const [path, { hash }] of files.tree) {
    if (!isEnvFile(path)) continue;
    const entries = Object.entries(parseEnvFile(new TextDecoder().decode(await readOne(files.read, hash))));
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
