import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { build } from 'esbuild';

const mostMilliseconds = 2000;
const mostCharacters = 2 ** 21;
/** Pages of 64 KB. QuickJS's own memory limit does not hold, but that of its WebAssembly memory does. */
const memory = { initial: 256, maximum: 1024 };

declare const WebAssembly: { Memory: new (pages: typeof memory) => never };

const helperPaths = {
  colors: 'colors',
  defaultTheme: 'defaultTheme',
  defaultConfig: 'defaultConfig',
  resolveConfig: 'resolveConfig',
  'lib/util/flattenColorPalette': 'lib/util/flattenColorPalette',
  e: 'lib/util/escapeClassName',
};
let helpers: Promise<string> | undefined;

/** Tailwind's own helpers as one CommonJS module, each of which runs only when it is asked for. */
export function helperSource(): Promise<string> {
  const members = Object.entries(helperPaths).map(([name, path]) => `"${name}": () => require("./${path}.js")`);
  const resolveDir = dirname(createRequire(import.meta.url).resolve('tailwindcss3/package.json'));
  const stdin = { contents: `module.exports = { ${members} }`, resolveDir };
  helpers ??= build({ stdin, bundle: true, minify: true, write: false, format: 'cjs', logLevel: 'silent' }).then(
    ({ outputFiles }) => outputFiles[0]?.text ?? '',
  );
  return helpers;
}

/** Runs a script that can reach nothing, in an engine of its own, and gives the text that it ends with. */
export async function runSandboxed(script: string): Promise<string | undefined> {
  const { newQuickJSWASMModuleFromVariant, newVariant } = await import('quickjs-emscripten-core');
  const variant = createRequire(import.meta.url)('@jitl/quickjs-wasmfile-release-sync').default;
  const wasmMemory = new WebAssembly.Memory(memory);
  const engine = await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory }));
  const deadline = performance.now() + mostMilliseconds;
  // Nothing is disposed of: the engine is dropped whole, which also works once it has run out of memory.
  try {
    const runtime = engine.newRuntime({ interruptHandler: () => performance.now() > deadline });
    runtime.setMaxStackSize(256 * 1024);
    const scope = runtime.newContext();
    const text = scope.getString(scope.unwrapResult(scope.evalCode(script)));
    return text.length <= mostCharacters ? text : undefined;
  } catch {
    return undefined;
  }
}
