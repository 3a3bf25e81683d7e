import { posix } from 'node:path';
import { Scanner } from '@tailwindcss/oxide';
import { isEnvFile } from '../../core/env-files.ts';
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
  const scans: Promise<string[]>[] = [];
  for (const [path, ref] of context.files) {
    if (!/\.(html|css|m?[jt]sx?|json|mdx?|txt)$/.test(path) || ref.bytes > largestScanned) continue;
    if (!isChosen(path) || isEnvFile(path)) continue;
    const extension = posix.extname(path).slice(1);
    scans.push(scannedFiles(`${extension} ${ref.hash}`, async () => scanClasses(await context.text(ref), extension)));
  }
  return (await Promise.all(scans)).flat();
}
