import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Semaphore } from 'async-mutex';
import type { InstallOrder } from '../installer.ts';
import { closure, type PackageTree, type PinnedPackage, type Pins, sorted, topLevel } from '../pins.ts';
import { own } from '../plan.ts';
import { type Failures, type InstallRequest, type InstallResult, notListed } from '../shelf.ts';
import { shippedNames } from '../shipped.ts';
import { exactly, parseSpec } from '../specs.ts';
import { isStored, storePackage } from '../store.ts';
import { readNpmOptions } from './config.ts';
import { checkSize, describeFailure, isOfOnePackage } from './failures.ts';
import type { NpmOptions } from './libraries.ts';
import { createResolver, type Roots } from './resolve.ts';
import { unpack } from './unpack.ts';

type Resolver = ReturnType<typeof createResolver>;
type Fail = (name: string, error: unknown) => void;

/** Resolves what it can. A root that fails by itself is reported and left out. */
async function resolveLeniently({ resolve }: Resolver, roots: Roots, fail: Fail): Promise<PackageTree> {
  try {
    return await resolve(roots);
  } catch (error) {
    if (!isOfOnePackage(error)) throw error;
    const alone = Object.entries(roots).map(([name, text]) =>
      resolve({ [name]: text }).catch((cause) => {
        fail(name, cause);
        delete roots[name];
      }),
    );
    await Promise.all(alone);
    return resolve(roots);
  }
}

async function resolveRequest(
  request: InstallRequest,
  resolver: Resolver,
  failures: Failures,
  fail: Fail,
): Promise<Pins> {
  const { names, listed, overrides, searched, kept, lock, lockHash } = request;
  const rootsOf = (keys: string[]): Roots => {
    const usable = keys.filter((name) => parseSpec(name, own(listed, name)));
    return Object.fromEntries(usable.map((name) => [name, resolver.choose(name, listed[name] as string)]));
  };
  const roots = rootsOf([...Object.keys(kept.roots), ...names]);
  for (const name of Object.keys(kept.roots)) {
    const pinned = kept.packages[topLevel(name)];
    if (pinned) roots[name] = exactly(name, pinned);
  }
  let tree = await resolveLeniently(resolver, roots, fail);

  // A name that package.json lacks is found where `npm install` would have put it at the top of node_modules.
  let everything: PackageTree | undefined;
  const unlisted = names.filter((name) => own(listed, name) === undefined && !own(roots, name));
  for (const name of unlisted) {
    let found = tree[topLevel(name)] ?? lock[topLevel(name)];
    if (!found) {
      everything ??= await resolveLeniently(resolver, rootsOf(searched), () => {}).catch(() => ({}));
      found = everything[topLevel(name)];
    }
    if (found) roots[name] = exactly(name, found);
    else if (shippedNames.includes(name)) roots[name] = resolver.choose(name, '*');
    else failures[name] = notListed(name);
  }
  if (unlisted.some((name) => own(roots, name))) tree = await resolveLeniently(resolver, roots, fail);
  const said = Object.keys(roots).map((name): [string, string] => [name, own(listed, name) ?? '']);
  return { roots: sorted(said), packages: closure(tree, Object.keys(roots)), lock: lockHash, overrides };
}

async function download({ request, cacheDir }: InstallOrder, tree: PackageTree, options: NpmOptions, fail: Fail) {
  const turns = new Semaphore(12);
  const downloads = new Map<string, Promise<void>>();
  // Not every registry states sizes beforehand.
  let bytes = 0;
  async function unpackWithinLimit(pinned: PinnedPackage, folder: string) {
    checkSize(bytes);
    const size = await unpack(pinned, folder, options);
    bytes += size;
    checkSize(bytes);
    return size;
  }
  const roots = request.names.map(async (name) => {
    const missing = Object.values(closure(tree, [name])).filter((pinned) => !isStored(cacheDir, pinned));
    const started = missing.map((pinned) => {
      const key = `${pinned.name}@${pinned.version}`;
      const store = () => storePackage(cacheDir, pinned, (folder) => unpackWithinLimit(pinned, folder));
      if (!downloads.has(key)) downloads.set(key, turns.runExclusive(store));
      return downloads.get(key);
    });
    await Promise.all(started).catch((error) => fail(name, error));
  });
  await Promise.all(roots);
  await Promise.allSettled(downloads.values());
}

async function install(order: InstallOrder): Promise<InstallResult> {
  const { request, cacheDir, npmCredentials } = order;
  const failures: Failures = {};
  const fail: Fail = (name, error) => {
    failures[name] = describeFailure(name, own(request.listed, name), error);
  };
  let scratch: string | undefined;
  try {
    await mkdir(join(cacheDir, 'packages'), { recursive: true });
    scratch = await mkdtemp(join(cacheDir, 'packages', 'draft-'));
    await writeFile(join(scratch, 'package.json'), '{}');
    const options = await readNpmOptions(scratch, npmCredentials);
    const pins = await resolveRequest(request, createResolver(request, options, scratch), failures, fail);
    await download(order, pins.packages, options, fail);
    return { pins: JSON.stringify(pins), failures };
  } catch (error) {
    for (const name of request.blamed) fail(name, error);
    return { failures };
  } finally {
    if (scratch) await rm(scratch, { recursive: true, force: true });
  }
}

process.once('message', async (order: InstallOrder) => process.send?.(await install(order)));
process.on('disconnect', () => process.exit());
