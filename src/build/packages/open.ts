import { existsSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { packageRoot } from '../../core/package-root.ts';
import { sha256 } from '../../core/tree.ts';
import { createCache } from '../cache.ts';
import type { BuildContext } from '../context.ts';
import { noteGrowth } from './disk-cache.ts';
import type { PackageImport } from './installed.ts';
import { readLock, readManifest } from './manifest.ts';
import { topLevel } from './pins.ts';
import { own, type Plan, planPackages } from './plan.ts';
import { isShipped, shippedDirectory } from './shipped.ts';
import { isPackageName, packageNameOf } from './specs.ts';
import { entriesOf, linkTree } from './store.ts';

export type Opened = Map<string, PackageImport | { message: string }>;

/** `entries` are the cache's: the tree's own folder, and then its packages. A shipped tree has none. */
const plans = createCache<Omit<Plan, 'request'> & { entries: string[] }>(8);

/**
 * Finds the packages of bare specifiers. What is not on this machine yet gets a message for now, and the builder
 * installs it and builds again, so that no build waits for a registry while it holds the worker.
 */
export function openPackages(context: BuildContext, specifiers: string[]): Promise<Opened> {
  const opened = context.shelf.opening.then(() => open(context, specifiers));
  context.shelf.opening = Promise.allSettled([opened]);
  return opened;
}

async function open(context: BuildContext, specifiers: string[]): Promise<Opened> {
  const { shelf, files } = context;
  const opened: Opened = new Map();
  for (const specifier of specifiers) {
    const message = whyNot(specifier) ?? own(shelf.failures, packageNameOf(specifier));
    if (message) opened.set(specifier, { message });
  }
  const { dependencies: listed, overrides } = await readManifest(context);
  for (const specifier of specifiers)
    if (isBuiltin(specifier) && !own(listed, packageNameOf(specifier)))
      opened.set(specifier, {
        message: `"${specifier}" is part of Node.js, and an app runs in the browser. Use a browser API instead.`,
      });
  const asked = specifiers.filter((specifier) => !opened.has(specifier));
  if (asked.length === 0) return opened;

  for (const specifier of asked) shelf.names.add(packageNameOf(specifier));
  const names = [...shelf.names].sort();
  const lockHash = files.get('package-lock.json')?.hash;
  const plan = async () =>
    planPackages(names, shelf.pins, { listed, overrides, lock: await readLock(context), lockHash });
  const key = sha256(JSON.stringify([names, files.get('package.json')?.hash, lockHash]) + shelf.pins);
  const { refused, ready, entries } = await plans(key, async () => {
    const { refused, ready } = await plan();
    return { refused, ready, entries: !ready || isShipped(ready.tree) ? [] : entriesOf(shelf.cacheDir, ready.tree) };
  });

  const [root, ...stored] = entries;
  const isHere = ready && stored.every(existsSync);
  if (isHere) {
    if (root && !existsSync(root)) await linkTree(shelf.cacheDir, ready.tree).then(noteGrowth);
    shelf.pins = ready.pins;
    shelf.root = root ?? packageRoot;
    for (const entry of entries) shelf.inUse.add(entry);
    for (const name of ready.unlisted) shelf.unlisted.add(name);
  } else shelf.needs = (await plan()).request;

  for (const specifier of asked) {
    const name = packageNameOf(specifier);
    const pinned = isHere && ready.tree[topLevel(name)];
    if (!pinned) {
      opened.set(specifier, { message: own(refused, name) ?? `"${name}" could not be installed. Try again.` });
      continue;
    }
    const directory = root ? join(root, topLevel(name)) : (shippedDirectory(pinned) as string);
    const id = ready.ids[name] as string;
    opened.set(specifier, { name, specifier, version: pinned.version, id, directory, root: root ?? packageRoot });
  }
  return opened;
}

function whyNot(specifier: string): string | undefined {
  const name = packageNameOf(specifier);
  if (!isPackageName(name))
    return `"${specifier}" is outside the project. Import a file of the project, or a package that package.json names.`;
  if (specifier.startsWith('lucide-react/dynamic'))
    return `"${specifier}" would make a page fetch every icon. Import each icon by name from "lucide-react".`;
  const segments = specifier.slice(name.length).replace(/\/$/, '').split('/').slice(1);
  if (segments.every((segment) => /^(?!node_modules$)[\w@+-][\w@+. -]*$/.test(segment))) return undefined;
  return `"${specifier}" is not a path inside the package ${name}. Import from "${name}" itself.`;
}
