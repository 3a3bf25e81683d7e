import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { refOf } from '../../core/tree.ts';
import { createCache } from '../cache.ts';
import type { BuildContext, Output } from '../context.ts';
import { readPackageFile } from '../packages/files.ts';
import type { PackageImport } from '../packages/installed.ts';
import { openPackages } from '../packages/open.ts';

export interface PackageFile extends Output {
  owner: PackageImport;
  /** As `readPackageFile` gives it. */
  location: string;
}

const packageFiles = createCache<{ file?: PackageFile }>(16);
const ownSheets = createCache<{ text: string }>(1);

/** A file that a package's stylesheet names by a relative address. */
export function fileBeside({ owner, location }: PackageFile, address: string): Promise<PackageFile | undefined> {
  return read({ ...owner, specifier: /^\.\.?\//.test(address) ? address : `./${address}` }, location);
}

/** A file by a bare specifier, or why its package cannot be had. Nothing if the package lacks the file. */
export async function fileOfPackage(context: BuildContext, specifier: string) {
  const found = (await openPackages(context, [specifier])).get(specifier);
  return !found || 'message' in found ? found : read(found);
}

async function read(owner: PackageImport, relativeTo?: string): Promise<PackageFile | undefined> {
  const { file } = await packageFiles(JSON.stringify([owner, relativeTo]), async () => {
    const found = await readPackageFile(owner, relativeTo);
    return { file: found && { owner, location: found.path, content: found.content, ...refOf(found.content) } };
  });
  return file;
}

/** Tailwind's own stylesheets come from the compiler that is used, whichever release the app names. */
export async function tailwindSheet(specifier: string): Promise<{ text: string; major?: 3 | 4 } | undefined> {
  const name = /^tailwindcss(?:\/(\w+)(?:\.css)?)?$/.exec(specifier);
  const part = name && (name[1] ?? 'index');
  if (part === 'base' || part === 'components') return { text: `@tailwind ${part};`, major: 3 };
  if (part === 'utilities' || part === 'variants') return { text: `@tailwind ${part};` };
  if (part !== 'index' && part !== 'theme' && part !== 'preflight') return undefined;
  const { text } = await ownSheets(part, async () => ({
    text: await readFile(createRequire(import.meta.url).resolve(`tailwindcss/${part}.css`), 'utf8'),
  }));
  return { text, major: 4 };
}
