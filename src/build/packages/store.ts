import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { copyFile, mkdir, readdir, readFile, rename, rm, stat, symlink, utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { idOf, type PackageTree, type PinnedPackage } from './pins.ts';
import { shippedDirectory } from './shipped.ts';

/** Each entry of the cache is a file, or a folder with its size in this file. */
const sizeFile = 'bytes';
const draftPrefix = 'draft-';
const draftLifeMs = 3_600_000;
const blockBytes = 4096;

const packageEntry = (cacheDir: string, { name, version, integrity }: PinnedPackage) =>
  join(cacheDir, 'packages', idOf([name, version, integrity]));

const contentsOf = (cacheDir: string, pinned: PinnedPackage) =>
  shippedDirectory(pinned) ?? join(packageEntry(cacheDir, pinned), 'contents');

export const isStored = (cacheDir: string, pinned: PinnedPackage) => existsSync(contentsOf(cacheDir, pinned));

const draftBeside = (entry: string) => join(dirname(entry), draftPrefix + randomUUID());

/** An entry appears whole or not at all. Of two processes that make the same one, either may win. */
async function addFolder(entry: string, fill: (draft: string) => Promise<number>): Promise<void> {
  const draft = draftBeside(entry);
  try {
    await mkdir(draft, { recursive: true });
    await writeFile(join(draft, sizeFile), String(await fill(draft)));
    await rename(draft, entry).catch((error) => {
      if (!existsSync(entry)) throw error;
    });
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

export function storePackage(cacheDir: string, pinned: PinnedPackage, unpack: (folder: string) => Promise<number>) {
  return addFolder(packageEntry(cacheDir, pinned), (draft) => unpack(join(draft, 'contents')));
}

export const treeRoot = (cacheDir: string, tree: PackageTree) =>
  join(
    cacheDir,
    'trees',
    idOf([cacheDir, ...Object.entries(tree).map(([location, pinned]) => [location, contentsOf(cacheDir, pinned)])]),
  );

/** The entries of the cache that a tree is made of. */
export function entriesOf(cacheDir: string, tree: PackageTree): string[] {
  const stored = Object.values(tree).filter((pinned) => !shippedDirectory(pinned));
  return [treeRoot(cacheDir, tree), ...stored.map((pinned) => packageEntry(cacheDir, pinned))];
}

/** Lays out a node_modules folder of links, so that each package's contents are on disk once. */
export async function linkTree(cacheDir: string, tree: PackageTree): Promise<void> {
  const root = treeRoot(cacheDir, tree);
  if (existsSync(root)) return;
  const locations = Object.keys(tree);
  await addFolder(root, async (draft) => {
    let bytes = locations.length * blockBytes;
    // Without it, a package.json in a folder above the cache would have a say.
    await writeFile(join(draft, 'package.json'), '{}');
    const links = Object.entries(tree).map(async ([location, pinned]) => {
      const [source, target] = [contentsOf(cacheDir, pinned), join(draft, location)];
      const hasNested = locations.some((other) => other.startsWith(`${location}/`));
      await mkdir(hasNested ? target : dirname(target), { recursive: true });
      if (!hasNested) return symlink(source, target, 'junction');
      for (const child of await readdir(source, { withFileTypes: true })) {
        const [from, to] = [join(source, child.name), join(target, child.name)];
        if (child.name === 'node_modules') continue;
        // Windows lets an ordinary user link folders only.
        if (child.isDirectory()) await symlink(from, to, 'junction');
        else {
          await copyFile(from, to);
          const { size } = await stat(to);
          bytes += size;
        }
      }
    });
    await Promise.all(links);
    return bytes;
  });
}

export async function markUsed(entries: Iterable<string>): Promise<void> {
  const now = new Date();
  await Promise.allSettled([...entries].map((entry) => utimes(entry, now, now)));
}

const folderSizes = new Map<string, number>();

async function measure(path: string) {
  const stats = await stat(path);
  const isDraft = path.startsWith(join(dirname(path), draftPrefix));
  if (stats.isDirectory() && !isDraft && !folderSizes.has(path))
    folderSizes.set(path, Number(await readFile(join(path, sizeFile), 'utf8')));
  return { path, isDraft, usedAt: stats.mtimeMs, bytes: folderSizes.get(path) ?? stats.size };
}

/** Removes the least recently used entries of every kind until the cache fits, but none that is `inUse`. */
export async function trimCache(cacheDir: string, mostBytes: number, inUse: ReadonlySet<string>): Promise<void> {
  const paths: string[] = [];
  for (const kind of await readdir(cacheDir))
    for (const name of await readdir(join(cacheDir, kind))) paths.push(join(cacheDir, kind, name));
  const measured = await Promise.allSettled(paths.map(measure));
  const entries = measured.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
  let total = entries.reduce((sum, { bytes }) => sum + bytes, 0);
  for (const { path, isDraft, usedAt, bytes } of entries.sort((a, b) => a.usedAt - b.usedAt)) {
    if (isDraft ? Date.now() - usedAt < draftLifeMs : total <= mostBytes || inUse.has(path)) continue;
    // Renamed first, so that an interruption cannot leave half of a package under its name.
    const doomed = draftBeside(path);
    await rename(path, doomed);
    await rm(doomed, { recursive: true, force: true });
    folderSizes.delete(path);
    total -= bytes;
  }
}
