import { SourceMap, type SourceMapPayload } from 'node:module';
import { type TransformFailure, transform } from 'esbuild';
import MagicString from 'magic-string';
import { transformSync } from 'oxc-transform';
import { builtInEnv } from '../env.ts';
import { type Fault, foundAt, locator, syntaxFault } from '../problems.ts';
import { scanClasses } from '../styles/classes.ts';
import { brokenShape, type ModuleShape, wrapModule } from './wrap.ts';

export type Language = 'jsx' | 'ts' | 'tsx' | 'json';

/** All that a build needs of one file. It depends on the file's content and language alone. */
export interface CompiledModule extends ModuleShape {
  classes: string[];
}

const define = {
  'process.env.NODE_ENV': '"production"',
  'process.env': '{}',
  'import.meta.hot': 'undefined',
  ...Object.fromEntries(
    Object.entries(builtInEnv).map(([key, value]) => [`import.meta.env.${key}`, JSON.stringify(value)]),
  ),
};

/** Keeps the minifier from dropping a function as unused. */
const assignment = '_=';
const helpersHead = '(_=>{';

export function languageOf(path: string): Language {
  if (/\.json$/i.test(path)) return 'json';
  if (/\.tsx$/i.test(path)) return 'tsx';
  return /\.m?ts$/i.test(path) ? 'ts' : 'jsx';
}

export async function compileModule(source: string, language: Language, unused: string[]): Promise<CompiledModule> {
  try {
    const script = language === 'json' ? (await transform(source, { loader: 'json', format: 'esm' })).code : source;
    const plain = toJavaScript(script, language);
    const errors = plain.errors.filter(({ severity }) => severity === 'Error');
    if (errors.length > 0) {
      // The transformer counts in bytes.
      const locate = locator(Buffer.from(script).toString('latin1'));
      return broken(errors.map(({ labels, message }) => syntaxFault(locate(foundAt(labels)).line, message)));
    }
    const shape = wrapModule(
      new MagicString(plain.code),
      sourceLines(plain.code, plain.map as SourceMapPayload),
      unused,
    );
    if (shape.faults.length > 0) return broken(shape.faults);
    return { ...shape, code: await minifyFunction(shape.code), classes: scanClasses(source, language) };
  } catch (error) {
    const { errors } = error as Partial<TransformFailure>;
    if (errors) return broken(errors.map(({ location, text }) => syntaxFault(location?.line ?? 1, text)));
    if (!(error instanceof RangeError)) throw error;
    return broken([{ line: 1, message: 'This file is nested too deeply to build. Split its longest expression.' }]);
  }
}

function toJavaScript(script: string, language: Language) {
  const lang = language === 'json' ? 'js' : language;
  return transformSync(`module.${lang}`, script, { lang, sourceType: 'module', define, sourcemap: true });
}

/** Compiles a module again, with a map for each step, to turn an offset in its compiled code into a source line. */
export async function traceModule(
  source: string,
  language: Language,
  unused: string[],
): Promise<(offset: number) => number | undefined> {
  if (language === 'json') return () => undefined;
  const plain = toJavaScript(source, language);
  const wrapped = new MagicString(plain.code);
  const minified = await minify(wrapModule(wrapped, () => 1, unused).code, true);
  // The maps of the two later steps are of code that starts with the minifier's assignment.
  const payloads = [minified.map, wrapped.prepend(assignment).generateMap({ hires: true }).toString()];
  const maps = [...payloads.map((text) => JSON.parse(text)), plain.map].map((payload) => new SourceMap(payload));
  const shift = minified.code.startsWith(assignment) ? assignment.length : -helpersHead.length;
  const locate = locator(minified.code);
  return (offset) => {
    let { line, column } = locate(offset + shift);
    for (const map of maps) {
      const entry = map.findEntry(line - 1, column);
      if (!('originalLine' in entry)) return undefined;
      [line, column] = [entry.originalLine + 1, entry.originalColumn];
    }
    return line;
  };
}

function broken(faults: Fault[]): CompiledModule {
  return { ...brokenShape(faults), classes: [] };
}

/** Turns an offset in transformed code into a line of the file as it was written. */
function sourceLines(code: string, payload: SourceMapPayload): (offset: number) => number {
  const map = new SourceMap(payload);
  const locate = locator(code);
  return (offset) => {
    const { line, column } = locate(offset);
    const entry = map.findEntry(line - 1, column);
    return 'originalLine' in entry ? entry.originalLine + 1 : 1;
  };
}

function minify(code: string, sourcemap = false) {
  return transform(assignment + code, {
    minify: true,
    legalComments: 'none',
    charset: 'utf8',
    target: 'es2022',
    sourcemap,
  });
}

export async function minifyFunction(code: string): Promise<string> {
  const minified = await minify(code);
  // Syntax that browsers lack, such as decorators, brings helpers before the assignment.
  if (!minified.code.startsWith(assignment)) return `${helpersHead}${minified.code.trimEnd()}return _})()`;
  return minified.code.slice(assignment.length, -';\n'.length);
}
