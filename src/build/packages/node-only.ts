import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Metafile } from 'esbuild';
import { manifestAbove } from './confine.ts';

/** Built-ins that no browser code has a use for. Others, such as `util`, are often imported and then not used. */
const serverModules = /^builtin:(fs|net|tls|http|https|http2|dgram|dns|cluster|child_process|worker_threads|os)(\/|$)/;

/** A bundled file that always loads such a built-in, in a package that does not claim to be for browsers. */
export function findNodeOnly(
  root: string,
  { inputs, outputs }: Metafile,
): { file: string; builtin: string } | undefined {
  for (const [file, { imports }] of Object.entries(inputs))
    for (const { path, kind, original } of imports) {
      if (!serverModules.test(path) || kind === 'dynamic-import') continue;
      if (!Object.values(outputs).some((output) => output.inputs[file]?.bytesInOutput)) continue;
      const source = resolve(root, file);
      if (manifestAbove(root, dirname(source)).browser) continue;
      const atTop = new RegExp(`^(?:const|let|var)\\s[^=;]*=\\s*(?:\\w+\\()?require\\(['"]${original}['"]\\)`, 'm');
      if (kind === 'import-statement' || atTop.test(readFileSync(source, 'utf8')))
        return { file, builtin: path.slice('builtin:'.length) };
    }
  return undefined;
}

/** The entries that lead to a file of the bundle, as the files that they import. */
export function importersOf({ inputs }: Metafile, file: string): string[] {
  const reached = new Set([file]);
  for (const known of reached)
    for (const [other, { imports }] of Object.entries(inputs))
      if (imports.some(({ path }) => path === known)) reached.add(other);
  return [...reached];
}
