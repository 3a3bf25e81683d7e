import { posix } from 'node:path';
import { Scanner } from '@tailwindcss/oxide';
import { isEnvFile } from '../../core/env-files.ts';
import { type FileRef, lightBatches } from '../../core/tree.ts';
import { createCache } from '../cache.ts';
import type { BuildContext } from '../context.ts';

const scannedFiles = createCache<string[]>(4);
/** A larger file that nothing imports is data or a library, not markup. */
const largestScanned = 512 * 1024;

/** Every word in a file that could be a Tailwind class. A scanner remembers what it saw, so each file gets its own. */
export function scanClasses(content: string, extension: string): string[] {
  if (extension === 'css') return [...new Set(content.match(/(?<=var\(\s*)--[\w-]+/g))];
  return new Scanner({}).scanFiles([{ content, extension }]);
}

/** The classes, and for stylesheets the theme variables, that the chosen files of the project name. */
export async function scanFiles(context: BuildContext, isChosen: (path: string) => boolean): Promise<string[]> {
  const chosen = context.files
    .entries()
    .filter(([path, { bytes }]) => /\.(html|css|m?[jt]sx?|json|mdx?|txt)$/.test(path) && bytes <= largestScanned)
    .filter(([path]) => isChosen(path) && !isEnvFile(path));
  const scan = ([path, ref]: [string, FileRef]) => {
    const extension = posix.extname(path).slice(1);
    return scannedFiles(`${extension} ${ref.hash}`, async () =>
      scanClasses(new TextDecoder().decode(await context.content(ref)), extension),
    );
  };
  const classes = new Set<string>();
  for (const batch of lightBatches(chosen, ([, ref]) => ref.bytes)) {
    for (const names of await Promise.all(batch.map(scan))) for (const name of names) classes.add(name);
  }
  return [...classes];
}
