import { SourceMap, type SourceMapPayload } from 'node:module';
import { type TransformFailure, transform } from 'esbuild';
import { transformSync } from 'oxc-transform';
import { type Fault, foundAt, locator, syntaxFault } from '../problems.ts';
import { scanClasses } from '../styles/classes.ts';
import { type ModuleShape, wrapModule } from './wrap.ts';

export type Language = 'jsx' | 'ts' | 'tsx' | 'json';

/** All that a build needs of one file. It depends on the file's content and language alone. */
export interface CompiledModule extends ModuleShape {
  classes: string[];
}

export const appEnv = { MODE: 'production', PROD: true, DEV: false, SSR: false, BASE_URL: '/' };

const define = {
  'process.env.NODE_ENV': '"production"',
  'process.env': '{}',
  ...Object.fromEntries(
    Object.entries(appEnv).map(([key, value]) => [`import.meta.env.${key}`, JSON.stringify(value)]),
  ),
};

export function languageOf(path: string): Language {
  if (/\.json$/i.test(path)) return 'json';
  if (/\.tsx$/i.test(path)) return 'tsx';
  return /\.m?ts$/i.test(path) ? 'ts' : 'jsx';
}

export async function compileModule(source: string, language: Language): Promise<CompiledModule> {
  try {
    const lang = language === 'json' ? 'js' : language;
    const script = language === 'json' ? (await transform(source, { loader: 'json', format: 'esm' })).code : source;
    const plain = transformSync(`module.${lang}`, script, { lang, sourceType: 'module', define, sourcemap: true });
    const errors = plain.errors.filter(({ severity }) => severity === 'Error');
    if (errors.length > 0) {
      // The transformer counts in bytes.
      const locate = locator(Buffer.from(script).toString('latin1'));
      return broken(errors.map(({ labels, message }) => syntaxFault(locate(foundAt(labels)).line, message)));
    }
    const shape = wrapModule(plain.code, sourceLines(plain.code, plain.map as SourceMapPayload));
    if (shape.faults.length > 0) return broken(shape.faults);
    return { ...shape, code: await minifyFunction(shape.code), classes: scanClasses(source, language) };
  } catch (error) {
    const { errors } = error as Partial<TransformFailure>;
    if (errors) return broken(errors.map(({ location, text }) => syntaxFault(location?.line ?? 1, text)));
    if (!(error instanceof RangeError)) throw error;
    return broken([{ line: 1, message: 'This file is nested too deeply to build. Split its longest expression.' }]);
  }
}

function broken(faults: Fault[]): CompiledModule {
  return { code: '', requests: [], lazyRequests: [], exports: new Map(), faults, classes: [] };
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

export async function minifyFunction(code: string): Promise<string> {
  // The assignment keeps the minifier from dropping the function as unused.
  const minified = await transform(`_=${code}`, {
    minify: true,
    legalComments: 'none',
    charset: 'utf8',
    target: 'es2022',
  });
  // Syntax that browsers lack, such as decorators, brings helpers before the assignment.
  if (!minified.code.startsWith('_=')) return `(_=>{${minified.code.trimEnd()}return _})()`;
  return minified.code.slice('_='.length, -';\n'.length);
}
