import { basename, resolve, sep } from 'node:path';
import { type BuildFailure, build, type Plugin, stop } from 'esbuild';
import { refOf } from '../../core/tree.ts';
import { assetFolder } from '../assets.ts';
import { type BuildContext, emit, type Output } from '../context.ts';
import type { Place } from '../problems.ts';
import { createDiskCache } from './disk-cache.ts';
import type { PackageImport } from './installed.ts';
import { browserBuild } from './options.ts';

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

const bundles = createDiskCache<Bundle>('package-bundles', 48);
const json = JSON.stringify;
/** No package can have this name. */
const eagerEntry = '_packages';

/** Adds the packages' files to the site. They depend on versions and used names only, so they outlast most changes. */
export async function bundlePackages(
  context: BuildContext,
  uses: PackageUse[],
  cacheDir: string,
): Promise<PackageUrls | undefined> {
  if (uses.length === 0) return { preloads: [], lazy: new Map() };
  const inputs = uses.map(({ specifier, version, lazy, names }) => [
    specifier,
    version,
    lazy,
    names && [...names].sort(),
  ]);
  try {
    const bundle = await bundles(cacheDir, inputs, () => makeBundle(uses));
    for (const [sitePath, file] of bundle.files) emit(context, sitePath, file);
    return bundle;
  } catch (error) {
    const { errors } = error as Partial<BuildFailure>;
    if (!errors) throw error;
    const failed = errors.map(({ location }) => resolve(browserBuild.absWorkingDir, location?.file ?? ''));
    const blamed = uses.filter(({ directory }) => failed.some((path) => path.startsWith(directory + sep)));
    for (const { specifier, places } of blamed.length > 0 ? blamed : uses) {
      const message = `"${specifier}" could not be built for a browser; it may need Node.js. Remove the import, or use the package's browser entry.`;
      for (const place of places) context.problems.push({ ...place, message });
    }
    return undefined;
  }
}

async function makeBundle(uses: PackageUse[]): Promise<Bundle> {
  const entries = Map.groupBy(uses, ({ lazy, specifier }) => (lazy ? specifier : eagerEntry));
  // The bundler keeps the memory of a large build, so its process is ended. The next call starts another.
  const { outputFiles, metafile } = await build({
    ...browserBuild,
    entryPoints: [...entries.keys()].map((key) => ({ in: `entry:${key}`, out: key.replace(/\W+/g, '-') })),
    outdir: assetFolder,
    entryNames: '[name]-[hash]',
    chunkNames: 'shared-[hash]',
    splitting: true,
    minify: true,
    metafile: true,
    target: 'es2022',
    plugins: [entryPlugin(entries)],
  }).finally(stop);

  const sitePathOf = (path: string) => assetFolder + basename(path);
  const bundle: Bundle = { files: new Map(), preloads: [], lazy: new Map() };
  for (const { path, contents } of outputFiles)
    bundle.files.set(sitePathOf(path), { ...refOf(contents), content: contents });
  for (const [path, { entryPoint, imports }] of Object.entries(metafile.outputs)) {
    const url = `/${sitePathOf(path)}`;
    if (entryPoint === `entry:${eagerEntry}`) {
      const shared = imports.filter(({ kind }) => kind === 'import-statement');
      bundle.eager = url;
      bundle.preloads = [url, ...shared.map((chunk) => `/${sitePathOf(chunk.path)}`)];
    } else if (entryPoint?.startsWith('entry:')) bundle.lazy.set(entryPoint.slice('entry:'.length), url);
  }
  return bundle;
}

function entryPlugin(entries: Map<string, PackageUse[]>): Plugin {
  return {
    name: 'entries',
    setup(bundler) {
      bundler.onResolve({ filter: /^entry:/ }, ({ path }) => ({
        path: path.slice('entry:'.length),
        namespace: 'entry',
      }));
      bundler.onLoad({ filter: /^/, namespace: 'entry' }, ({ path }) => {
        const uses = entries.get(path) ?? [];
        return { contents: entryCode(uses), resolveDir: uses[0]?.directory };
      });
    },
  };
}

function entryCode(uses: PackageUse[]): string {
  const imports = uses.map(({ specifier }, index) => `import * as p${index} from ${json(specifier)};`);
  const namespaces = uses.map(({ specifier, names }, index) => {
    const getters = names && [...names].sort().map((name) => `get ${json(name)}() { return p${index}[${json(name)}] }`);
    return `${json(specifier)}: ${getters ? `{${getters}}` : `p${index}`}`;
  });
  return `${imports.join('\n')}\nexport default {${namespaces}};`;
}
