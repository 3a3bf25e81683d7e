import { parseEnvFile } from '../core/env-files.ts';
import { createCache } from './cache.ts';
import type { BuildContext } from './context.ts';
import { notUtf8 } from './problems.ts';

/** What Vite's production mode puts in every `import.meta.env`. */
export const builtInEnv = { MODE: 'production', PROD: true, DEV: false, SSR: false, BASE_URL: '/' };

/** Later files win, as in Vite's production mode. */
export const envFiles = ['.env', '.env.local', '.env.production', '.env.production.local'];

const parsedFiles = createCache<NodeJS.Dict<string>>(1);
const longestValue = 100_000;
const deepestReference = 50;
const reference = /\\\$|\$([a-z_]\w*)|\$\{(\w+)(?:(:?[-+])((?:[^{}]|\{[^{}]*\})*))?\}/gi;

/** The `VITE_` values of the project's own files. The server's environment has no part in them. */
export async function readEnv(context: BuildContext): Promise<Record<string, string>> {
  const written = new Map<string, { path: string; value: string }>();
  for (const path of envFiles) {
    const ref = context.files.get(path);
    if (!ref) continue;
    const values = await parsedFiles(ref.hash, async () => parseEnvFile(await context.text(ref)));
    const entries = Object.entries(values);
    for (const [name, value = ''] of entries) written.set(name, { path, value });
    if (entries.some(([name, value]) => name.includes('\0') || (name.startsWith('VITE_') && value?.includes('\uFFFD'))))
      context.problems.push({ path, line: 1, message: notUtf8 });
  }

  const expanded = new Map<string, string | undefined>();
  function lookUp(name: string, depth: number): string | undefined {
    const entry = written.get(name);
    if (!entry || expanded.has(name) || depth > deepestReference) return expanded.get(name);
    // A value that refers to itself finds nothing.
    expanded.set(name, undefined);
    const value = expand(entry.value, depth + 1);
    if (value.length <= longestValue) expanded.set(name, value);
    else {
      const message = `A value in this file is longer than ${longestValue.toLocaleString('en')} characters. Shorten it, or move it to a source file.`;
      context.problems.push({ path: entry.path, line: 1, message });
    }
    return expanded.get(name);
  }
  function expand(text: string, depth: number): string {
    let added = 0;
    return text.replace(reference, (_, bare?: string, braced?: string, operator = '', other = '') => {
      const name = bare ?? braced;
      if (name === undefined || added > longestValue) return '$';
      const value = lookUp(name, depth) ?? '';
      const takesOther = operator.endsWith('+') === Boolean(value);
      const result = takesOther ? expand(other, depth) : value;
      added += result.length;
      return result;
    });
  }
  const names = [...written.keys()].filter((name) => name.startsWith('VITE_')).sort();
  return Object.fromEntries(names.map((name) => [name, lookUp(name, 0) ?? '']));
}

/** Fills in `%VITE_NAME%` and its kin, and says where values of .env now stand. An unknown name stays as written. */
export function fillInEnv(source: string, env: Record<string, string>) {
  const values: Record<string, string | boolean> = { ...builtInEnv, ...env };
  const filled: { name: string; start: number; end: number }[] = [];
  let shift = 0;
  const html = source.replace(/%(VITE_\w+|BASE_URL|MODE|PROD|DEV|SSR)%/g, (whole, name: string, at: number) => {
    const value = String(values[name] ?? whole);
    if (name in env) filled.push({ name, start: at + shift, end: at + shift + value.length });
    shift += value.length - whole.length;
    return value;
  });
  return { html, filled };
}
