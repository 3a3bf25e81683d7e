// The launcher imports this before anything is installed, and on Node versions older than the product needs.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = join(dirname(fileURLToPath(import.meta.url)), '..');
export const lockFile = readFileSync(join(root, 'package-lock.json'), 'utf8');

/** A text that changes whenever the installed packages or a file in these folders do. */
export function describeSources(...folders) {
  const files = folders.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true }).map((name) => join(folder, name)),
  );
  return lockFile + files.map((file) => `${file} ${statSync(join(root, file)).mtimeMs}`).join('\n');
}

/** Does a step unless its stamp shows that it was done for the same inputs. */
export async function once(stamp, inputs, step) {
  const digest = createHash('sha256').update(inputs).digest('hex');
  const file = join(root, stamp);
  if (existsSync(file) && readFileSync(file, 'utf8') === digest) return;
  await step();
  writeFileSync(file, digest);
}
