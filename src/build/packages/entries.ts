import { join } from 'node:path';
import type { Plugin } from 'esbuild';
import type { PackageUse } from './bundle.ts';
import type { Origin, PackageExports } from './exports.ts';

export interface Entry extends PackageUse {
  index: PackageExports['index'];
}

const json = JSON.stringify;

/**
 * Makes the bundle's entry files. An index that only passes names on is replaced by one with the used names alone,
 * so that one more icon does not mean parsing thousands.
 */
export function entryPlugin(root: string, entries: Map<string, Entry[]>): Plugin {
  const bySpecifier = new Map([...entries.values()].flat().map((entry) => [entry.specifier, entry]));
  return {
    name: 'entries',
    setup(bundler) {
      bundler.onResolve({ filter: /^(entry|index):/ }, ({ path, namespace, kind }) =>
        kind === 'entry-point' || namespace === 'entry'
          ? { path: path.slice('entry:'.length), namespace: path.slice(0, 'entry'.length) }
          : undefined,
      );
      bundler.onLoad({ filter: /^/, namespace: 'entry' }, ({ path }) => ({
        contents: entryCode(entries.get(path) ?? []),
        resolveDir: root,
      }));
      bundler.onLoad({ filter: /^/, namespace: 'index' }, ({ path }) => {
        const { name, directory, index, names = [] } = bySpecifier.get(path) as Entry;
        const lines = [...names].sort().map((exported) => {
          const origin = index?.origins.get(exported) as Origin;
          const what = origin.name ? `{${json(origin.name)} as ${json(exported)}}` : `* as ${json(exported)}`;
          return `export ${what} from ${json(origin.from)};`;
        });
        return { contents: lines.join('\n'), resolveDir: join(directory, index?.folder ?? name) };
      });
    },
  };
}

function canSkipIndex({ names, index }: Entry): boolean {
  return Boolean(names && index && [...names].every((name) => index.origins.has(name)));
}

function entryCode(uses: Entry[]): string {
  const imports = uses.map(
    (use, at) => `import * as p${at} from ${json((canSkipIndex(use) ? 'index:' : '') + use.specifier)};`,
  );
  const namespaces = uses.map(({ specifier, names }, at) => {
    const getters = names && [...names].sort().map((name) => `get ${json(name)}() { return p${at}[${json(name)}] }`);
    return `${json(specifier)}: ${getters ? `{${getters}}` : `p${at}`}`;
  });
  return `${imports.join('\n')}\nexport default {${namespaces}};`;
}
