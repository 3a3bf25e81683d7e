import { existsSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join, resolve, sep } from 'node:path';
import type { OnResolveArgs, OnResolveResult, Plugin } from 'esbuild';
import { packageRoot } from '../../core/package-root.ts';
import { isPackageName, packageNameOf } from './specs.ts';

/** Marks a message as ours, and so as fit to show: the bundler's own may quote paths of the server. */
export const pluginName = 'confine';

export const isInside = (root: string, path: string) => path.startsWith(join(root, 'node_modules') + sep);

/** The bundler's filters have no lookahead, so "does not start with" is spelled out letter by letter. */
function notStartingWith(prefix: string): RegExp {
  const letters = [...prefix].map((letter) => letter.replace(/[\\^$.*+?()[\]{}|-]/, '\\$&'));
  return new RegExp(`^${letters.reduceRight((rest, letter) => `(?:[^${letter}]${rest && `|${letter}${rest}`})`, '')}`);
}

function* foldersUp(root: string, from: string): Generator<string> {
  for (let folder = from; isInside(root, folder); folder = dirname(folder)) yield folder;
  yield root;
}

export function manifestAbove(root: string, from: string): Record<string, Record<string, unknown> | undefined> {
  for (const folder of foldersUp(root, from)) {
    const path = join(folder, 'package.json');
    const manifest = existsSync(path) && JSON.parse(readFileSync(path, 'utf8'));
    if (manifest?.name) return manifest;
  }
  return {};
}

/** Keeps the bundler inside the installed tree, and stands in for what a browser lacks, which it adds to `lacking`. */
export function confine(root: string, lacking?: Set<string>): Plugin {
  const outside = { errors: [{ text: 'it refers to a file outside its package' }] };
  const answers = new Map<string, OnResolveResult | undefined>();

  function check({ path, resolveDir, kind }: OnResolveArgs): OnResolveResult | undefined {
    if (path.startsWith('.')) return isInside(root, resolve(resolveDir, path)) ? undefined : outside;
    if (/^(https?:|data:|\/\/|#)/.test(path)) return undefined;
    if (kind === 'url-token' && path.startsWith('/')) return { external: true };
    const name = packageNameOf(path);
    if (path.split(/[\\/]/).includes('..') || !(isPackageName(name) || isBuiltin(path))) return outside;
    if (kind === 'url-token' || kind === 'import-rule') return undefined;
    if ([...foldersUp(root, resolveDir)].some((folder) => existsSync(join(folder, 'node_modules', name))))
      return undefined;
    const { browser, peerDependencies } = manifestAbove(root, resolveDir);
    if (browser?.[path] !== undefined) return undefined;
    lacking?.add(name);
    if (isBuiltin(path)) return { path: path.replace('node:', ''), namespace: 'builtin' };
    if (kind !== 'import-statement' || peerDependencies?.[name]) return { path: name, namespace: 'absent' };
    return { errors: [{ text: `it imports "${name}", which neither it nor package.json lists as a dependency` }] };
  }

  return {
    name: pluginName,
    setup(bundler) {
      if (root === packageRoot) return;
      // A path with one `..` cannot leave node_modules.
      bundler.onResolve({ filter: /^[^.]|\.\..*\.\./ }, (args) => {
        const key = `${args.kind} ${args.resolveDir}\0${args.path}`;
        if (!answers.has(key)) answers.set(key, check(args));
        return answers.get(key);
      });
      bundler.onLoad({ filter: notStartingWith(join(root, 'node_modules') + sep), namespace: 'file' }, () => outside);
      bundler.onLoad({ filter: /^/, namespace: 'builtin' }, () => ({ contents: 'module.exports = {}' }));
      bundler.onLoad({ filter: /^/, namespace: 'absent' }, ({ path }) => ({
        contents: `module.exports = {}; throw new Error(${JSON.stringify(`Add "${path}" to package.json: a package needs it.`)})`,
      }));
    },
  };
}
