import { posix } from 'node:path';
import type { BuildContext } from '../context.ts';
import { projectPath, resolveImport, spellImport, unalias } from '../resolve.ts';

/** The specifier with its capitals corrected, if exactly one file differs from it in nothing else. */
export function correctCase(context: BuildContext, specifier: string, importer: string): string | undefined {
  const named = projectPath(unalias(context, specifier) ?? specifier, importer)?.replace(/\/$/, '');
  if (named === undefined) return undefined;
  const spellings = new Set(spellImport(named.toLowerCase()));
  const [path, ...others] = [...context.files.keys()].filter((file) => spellings.has(file.toLowerCase()));
  if (path === undefined || others.length > 0) return undefined;

  const real = path.split('/').slice(0, named.split('/').length);
  const segments = specifier.split('/').reverse();
  const corrected = segments.map((segment) => {
    if (/^(\.{0,2}|[@~#].*)$/.test(segment)) return segment;
    const name = real.pop() ?? segment;
    if (name.toLowerCase() === segment.toLowerCase()) return name;
    // The import leaves out the extension, or has .js for .ts.
    const stem = posix.parse(name).name;
    return stem + segment.slice(stem.length).toLowerCase();
  });
  const result = corrected.reverse().join('/');
  const found = resolveImport(context, result, importer);
  return found.kind === 'file' && found.file.path === path ? result : undefined;
}
