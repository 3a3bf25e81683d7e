import type { BuildOptions } from 'esbuild';
import { packageRoot } from '../../core/package-root.ts';

/** Shared by listing a package's exports and bundling it, so that both see the same files. */
export const browserBuild = {
  absWorkingDir: packageRoot,
  bundle: true,
  write: false,
  format: 'esm',
  platform: 'browser',
  conditions: ['module', 'production'],
  define: { 'process.env.NODE_ENV': '"production"' },
  tsconfigRaw: {},
  logLevel: 'silent',
} satisfies BuildOptions;
