import type { BuildOptions } from 'esbuild';
import { packageRoot } from '../../core/package-root.ts';
import { builtInEnv } from '../env.ts';

export const define = {
  'process.env.NODE_ENV': '"production"',
  'globalThis.process.env.NODE_ENV': '"production"',
  'process.env': '{}',
  global: 'globalThis',
  'import.meta.env': JSON.stringify(builtInEnv),
};

/** Shared by listing a package's exports and bundling it, so that both see the same files. */
export function browserBuild(root: string) {
  return {
    absWorkingDir: root,
    // An installed tree is made of links into the cache, and a package finds its dependencies by its place in the tree.
    preserveSymlinks: root !== packageRoot,
    bundle: true,
    write: false,
    format: 'esm',
    platform: 'browser',
    conditions: ['module', 'production'],
    define,
    // With this, no tsconfig.json is read.
    tsconfigRaw: {},
    logLevel: 'silent',
  } satisfies BuildOptions;
}
