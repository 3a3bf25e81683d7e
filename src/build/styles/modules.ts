import { createRequire } from 'node:module';
import postcss, { CssSyntaxError, type Root, stringify } from 'postcss';
import { sha256 } from '../../core/tree.ts';
import { createCache } from '../cache.ts';
import { type BuildContext, type ProjectFile, report } from '../context.ts';
import type { Fault } from '../problems.ts';
import { isStylesheet, resolveUrl } from '../resolve.ts';
import { cssFault } from './references.ts';

type Names = Record<string, string>;

interface Scoped {
  text: string;
  names: Names;
  /** For each file that `composes` or `@value` names, the placeholders that stand for its names. */
  imports: Record<string, Names>;
  faults: Fault[];
}

export interface CssModule {
  text: string;
  names: Names;
  /** The stylesheets whose classes this one composes, and whose rules must come before its own. */
  composed: ProjectFile[];
}

const require = createRequire(import.meta.url);
const scopedFiles = createCache<Scoped>(4);

export const isCssModule = (path: string) => /\.module\.css$/i.test(path);

/** What a script gets when it imports a CSS module. */
export async function cssModuleNames(context: BuildContext, file: ProjectFile): Promise<Names> {
  return (await openCssModule(context, file)).names;
}

export async function openCssModule(
  context: BuildContext,
  file: ProjectFile,
  importers: string[] = [],
): Promise<CssModule> {
  const { path } = file;
  const { text, names, imports, faults } = await scopedFiles(`${path} ${file.hash}`, async () =>
    scope(await context.text(file), path),
  );
  report(context, path, faults);
  const chain = [...importers, path];
  const composed: ProjectFile[] = [];
  const values = new Map<string, string>();
  for (const [target, placeholders] of Object.entries(imports)) {
    const refuse = async (message: string) => {
      const line = (await context.text(file)).split(target)[0]?.split('\n').length ?? 1;
      report(context, path, [{ line, message }]);
    };
    const found = resolveUrl(context.files, target, path);
    if (found.kind !== 'file' || !isStylesheet(found.file.path))
      await refuse('message' in found ? found.message : `"${target}" is not a CSS module. Name a .module.css file.`);
    else if (chain.includes(found.file.path))
      await refuse(`${found.file.path} ends up composing itself. Move the shared classes to another file.`);
    else {
      const other = await openCssModule(context, found.file, chain);
      composed.push(found.file);
      for (const [placeholder, name] of Object.entries(placeholders)) {
        if (Object.hasOwn(other.names, name)) values.set(placeholder, other.names[name] ?? '');
        else await refuse(`${found.file.path} has no "${name}". Define it there, or correct the name.`);
      }
    }
  }
  if (values.size === 0) return { text, names, composed };
  const fill = (value: string) => value.replace(/[\w-]+/g, (word) => values.get(word) ?? word);
  const filled = Object.entries(names).map(([name, value]) => [name, fill(value)]);
  return { text: fill(text), names: Object.fromEntries(filled), composed };
}

function scope(css: string, path: string): Scoped {
  // Made of the path alone, so that a change of style leaves the scripts as they are.
  const generateScopedName = (name: string) => `_${name}_${sha256(path).slice(0, 6)}`;
  try {
    const { root } = postcss([
      require('postcss-modules-values')(),
      require('postcss-modules-local-by-default')(),
      require('postcss-modules-extract-imports')(),
      require('postcss-modules-scope')({ generateScopedName }),
    ]).process(css, { from: undefined, map: false });
    const { icssImports, icssExports } = require('icss-utils').extractICSS(root);
    return { text: printOnSameLines(root), names: icssExports, imports: icssImports, faults: [] };
  } catch (error) {
    const { message, postcssNode } = error as Error & { postcssNode?: Root };
    const fault = error instanceof CssSyntaxError ? error : { reason: message, line: postcssNode?.source?.start?.line };
    return { text: '', names: {}, imports: {}, faults: [cssFault(fault)] };
  }
}

/** Makes up for the lines that `composes` and `@value` took, so that later problems have their true lines. */
function printOnSameLines(root: Root): string {
  let text = '';
  let line = 1;
  stringify(root, (part, node, edge) => {
    const missing = edge === 'end' ? 0 : (node?.source?.start?.line ?? 0) - line;
    const padded = '\n'.repeat(Math.max(0, missing)) + part;
    text += padded;
    line += padded.split('\n').length - 1;
  });
  return text;
}
