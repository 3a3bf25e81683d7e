import { existsSync } from 'node:fs';
import { basename, join, resolve, sep } from 'node:path';
import { type BuildFailure, build, type Plugin, stop } from 'esbuild';
import { packageRoot } from '../../core/package-root.ts';
import { refOf } from '../../core/tree.ts';
import { assetFolder } from '../assets.ts';
import { type BuildContext, emit, type Output, outputOf } from '../context.ts';
import type { Place } from '../problems.ts';
import { hasAddresses, loader, servedAddresses, withStylesheet } from './assets.ts';
import { confine, pluginName } from './confine.ts';
import { createDiskCache } from './disk-cache.ts';
import { type Entry, entryPlugin } from './entries.ts';
import { listExports } from './exports.ts';
import type { PackageImport } from './installed.ts';
import { readManifest } from './manifest.ts';
import { findNodeOnly, importersOf } from './node-only.ts';
import { openPackages } from './open.ts';
import { browserBuild } from './options.ts';
import { topLevel } from './pins.ts';

export interface PackageUse extends PackageImport {
  /** Absent when all of the package is needed. */
  names?: Set<string>;
  /** Only lazy chunks import it. */
  lazy: boolean;
  places: Place[];
}

/** Each file's default export maps specifiers to their namespaces. */
export interface PackageUrls {
  eager?: string;
  /** The eager file and those that it imports. */
  preloads: string[];
  lazy: Map<string, string>;
}

interface Bundle extends PackageUrls {
  files: Map<string, Output>;
}

/** Why there is no bundle, and the files, from the tree's root, that have a part in that. */
interface Unfit {
  why: string;
  culprits: string[];
}

/** `lacking` are the names that packages import and the tree does not hold. */
const bundles = createDiskCache<{ bundle: Bundle | Unfit; lacking: string[] }>('package-bundles', 48);
/** No package can have this name. */
const eagerEntry = '_packages';

/** Adds the packages' files to the site. They depend on versions and used names only, so they outlast most changes. */
export async function bundlePackages(
  context: BuildContext,
  given: PackageUse[],
  cacheDir: string,
): Promise<PackageUrls | undefined> {
  if (given.length === 0) return { preloads: [], lazy: new Map() };
  // Packages may have been opened at different times, and only the last tree holds them all.
  const root = context.shelf.root ?? packageRoot;
  const uses = given.map((use) =>
    use.root === root ? use : { ...use, root, directory: join(root, topLevel(use.name)) },
  );
  const inputs = uses.map(({ specifier, id, lazy, names }) => [specifier, id, lazy, names && [...names].sort()]);
  const missed = new Set<string>();
  // A failure of the bundler is not cached, since its cause may pass.
  // The tree is part of the key, since a package can import any of it, and one project's must not reach another.
  const { bundle, lacking } = await bundles(cacheDir, [root, inputs], async () => {
    const bundle = await makeBundle(root, uses, cacheDir, missed);
    if (![...context.shelf.inUse].every(existsSync)) throw new Error('The package cache was emptied during a build.');
    return { bundle, lacking: [...missed] };
  }).catch((error) => ({ bundle: explain(error), lacking: [...missed] }));
  const failures = await openListed(context, lacking);
  if (failures.length > 0) {
    for (const message of failures) context.problems.push({ path: 'package.json', line: 1, message });
    return undefined;
  }
  if ((context.shelf.root ?? packageRoot) !== root) return bundlePackages(context, given, cacheDir);
  if ('files' in bundle) {
    for (const [sitePath, file] of bundle.files) emit(context, sitePath, file);
    return bundle;
  }
  const failed = bundle.culprits.map((file) => resolve(root, file));
  const blamed = uses.filter(({ directory }) => failed.some((path) => path.startsWith(directory + sep)));
  for (const { specifier, places } of blamed.length > 0 ? blamed : uses) {
    const message = `"${specifier}" could not be built for a browser: ${bundle.why}. Remove the import, or use a package or an entry that is made for browsers.`;
    for (const place of places) context.problems.push({ ...place, message });
  }
  return undefined;
}

/** As after `npm install`, a package finds what package.json lists, such as a polyfill, without declaring it. */
async function openListed(context: BuildContext, names: string[]): Promise<string[]> {
  if (names.length === 0) return [];
  const { dependencies } = await readManifest(context);
  const listed = names.filter((name) => Object.hasOwn(dependencies, name));
  const opened = await openPackages(context, listed);
  return [...opened.values()].flatMap((found) => ('message' in found ? [found.message] : []));
}

function explain(error: unknown): Unfit {
  const { errors } = error as Partial<BuildFailure>;
  if (!errors?.[0]) throw error;
  const why =
    errors[0].pluginName === pluginName
      ? errors[0].text
      : 'it has a file that is missing or unreadable, or it may need Node.js';
  return { why, culprits: errors.map(({ location }) => location?.file ?? '') };
}

async function runBundler(root: string, entries: Map<string, Entry[]>, lacking: Set<string>) {
  const run = (...plugins: Plugin[]) =>
    build({
      ...browserBuild(root),
      entryPoints: [...entries.keys()].map((key) => ({ in: `entry:${key}`, out: key.replace(/\W+/g, '-') })),
      outdir: assetFolder,
      publicPath: `/${assetFolder}`,
      entryNames: '[name]-[hash]',
      chunkNames: 'shared-[hash]',
      assetNames: 'file-[hash]',
      loader,
      splitting: true,
      minify: true,
      metafile: true,
      target: 'es2022',
      plugins: [entryPlugin(root, entries), ...plugins, confine(root, lacking)],
    });
  try {
    const result = await run();
    const again = result.outputFiles.some((file) => file.path.endsWith('.js') && hasAddresses(file.text));
    return again ? await run(servedAddresses(root)) : result;
  } finally {
    // The bundler keeps the memory of a large build, so its process is ended. The next call starts another.
    await stop();
  }
}

async function makeBundle(
  root: string,
  uses: PackageUse[],
  cacheDir: string,
  lacking: Set<string>,
): Promise<Bundle | Unfit> {
  const indexed: Entry[] = [];
  for (const use of uses) indexed.push({ ...use, index: (await listExports(use, cacheDir)).index });
  const entries = Map.groupBy(indexed, ({ lazy, specifier }) => (lazy ? specifier : eagerEntry));
  const { outputFiles, metafile } = await runBundler(root, entries, lacking);
  const nodeOnly = findNodeOnly(root, metafile);
  if (nodeOnly)
    return { why: `it needs Node.js, for "${nodeOnly.builtin}"`, culprits: importersOf(metafile, nodeOnly.file) };

  const sitePathOf = (path: string) => assetFolder + basename(path);
  const bundle: Bundle = { files: new Map(), preloads: [], lazy: new Map() };
  for (const { path, contents } of outputFiles)
    bundle.files.set(sitePathOf(path), { ...refOf(contents), content: contents });
  for (const [path, { entryPoint, imports, cssBundle }] of Object.entries(metafile.outputs)) {
    if (!entryPoint?.startsWith('entry:') || !path.endsWith('.js')) continue;
    const script = `/${sitePathOf(path)}`;
    let url = script;
    if (cssBundle) {
      const styled = outputOf(withStylesheet(script, `/${sitePathOf(cssBundle)}`));
      url = `/${assetFolder}styled-${styled.hash.slice(0, 16)}.js`;
      bundle.files.set(url.slice(1), styled);
    }
    if (entryPoint === `entry:${eagerEntry}`) {
      const shared = imports.filter(({ kind, external }) => kind === 'import-statement' && !external);
      bundle.eager = url;
      bundle.preloads = [...new Set([url, script, ...shared.map((chunk) => `/${sitePathOf(chunk.path)}`)])];
    } else bundle.lazy.set(entryPoint.slice('entry:'.length), url);
  }
  return bundle;
}
