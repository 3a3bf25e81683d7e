import { type TransformFailure, transform } from 'esbuild';
import { lineAt } from '../../../core/text.ts';
import { sha256 } from '../../../core/tree.ts';
import { createCache } from '../../cache.ts';
import { type BuildContext, type ProjectFile, report } from '../../context.ts';
import { type Fault, syntaxFault } from '../../problems.ts';
import { isJson, isProjectPath, isScript, resolveImport } from '../../resolve.ts';
import { guest } from './guest.ts';
import { type Major, shippedPlugins } from './plugins.ts';
import { helperSource, runSandboxed } from './sandbox.ts';

interface Compiled {
  code: string;
  specifiers: string[];
  faults: Fault[];
}

interface Evaluated {
  json: string;
  failure?: { id?: string; message: string; mention?: string };
}

const compiledFiles = createCache<Compiled>(2);
const evaluations = createCache<Evaluated>(4);
const helperPattern =
  /^tailwindcss(\/(colors|defaultTheme|defaultConfig|resolveConfig|plugin|lib\/util\/flattenColorPalette))?$/;

export function findConfig({ files }: BuildContext): ProjectFile | undefined {
  for (const extension of ['js', 'cjs', 'mjs', 'ts', 'cts', 'mts']) {
    const path = `tailwind.config.${extension}`;
    const ref = files.get(path);
    if (ref) return { path, ...ref };
  }
  return undefined;
}

export function unavailablePlugin(name: string): string {
  return `"${name}" cannot be used by Tailwind here, because it would run on the server. Remove it, or use one of: ${shippedPlugins.join(', ')}.`;
}

/** A config, or a plugin of the project with its options, as JSON for `reviveConfig`. Nothing if it has problems. */
export async function evaluateConfig(
  context: BuildContext,
  entry: ProjectFile,
  major: Major,
  plugin?: { options: unknown },
): Promise<string | undefined> {
  const files = new Map<string, ProjectFile>();
  const modules: Record<string, { code: string; imports: Record<string, string> }> = {};
  let isSound = true;

  async function refuse(file: ProjectFile, message: string, mention = ''): Promise<undefined> {
    isSound = false;
    const text = await context.text(file);
    const line = lineAt(text, text.indexOf(mention));
    return void report(context, file.path, [{ line, message }]);
  }

  async function add(file: ProjectFile): Promise<string> {
    const id = `/${file.path}`;
    if (files.has(id)) return id;
    files.set(id, file);
    const loader = isJson(file.path) ? 'json' : 'ts';
    const { code, specifiers, faults } = await compiledFiles(`${loader} ${file.hash}`, async () =>
      compile(await context.text(file), loader),
    );
    report(context, file.path, faults);
    if (faults.length > 0) isSound = false;
    const imports: Record<string, string> = {};
    modules[id] = { code, imports };
    for (const specifier of specifiers) {
      const bare = specifier.replace(/(\/index)?\.js$/, '');
      if (shippedPlugins.includes(bare) || helperPattern.test(bare)) imports[specifier] = bare;
      else if (!isProjectPath(context, specifier)) await refuse(file, unavailablePlugin(specifier), specifier);
      else {
        const found = resolveImport(context, specifier, file.path);
        if (found.kind === 'file' && isCode(found.file.path)) imports[specifier] = await add(found.file);
        else await refuse(file, 'message' in found ? found.message : notCode(specifier), specifier);
      }
    }
    return id;
  }

  const job = { entry: await add(entry), modules, plugin, shipped: shippedPlugins };
  if (!isSound) return undefined;
  const { json, failure } = await evaluations(sha256(`${major} ${JSON.stringify(job)}`), async () => {
    const colors = major === 4 ? (await import('tailwindcss/colors')).default : undefined;
    const json = await runSandboxed(
      `(${guest})(${JSON.stringify({ ...job, colors, helperSource: await helperSource() })})`,
    );
    // Thrown so that it is not cached, since a busy machine can cause it too.
    if (json === undefined) throw new RangeError('over the limits');
    return { json, failure: JSON.parse(json).failure };
  }).catch((error): Evaluated => {
    if (!(error instanceof RangeError || error instanceof SyntaxError)) throw error;
    const message = 'This Tailwind config takes too much time or memory. Remove endless loops and very large values.';
    return { json: '', failure: { message } };
  });
  return failure ? refuse(files.get(failure.id ?? '') ?? entry, String(failure.message), failure.mention) : json;
}

const isCode = (path: string) => isScript(path) || isJson(path) || /\.c[jt]s$/.test(path);
const notCode = (specifier: string) =>
  `"${specifier}" is no script or JSON. Import one of those, or remove the import.`;

async function compile(text: string, loader: 'ts' | 'json'): Promise<Compiled> {
  try {
    const { code } = await transform(text, {
      loader,
      format: 'cjs',
      target: 'es2022',
      minifyWhitespace: true,
      legalComments: 'none',
    });
    const specifiers = Array.from(code.matchAll(/(?<![\w$.])require\(["`]([^"`$]+)["`]\)/g), ([, name = '']) => name);
    return { code, specifiers, faults: [] };
  } catch (error) {
    const [first] = (error as Partial<TransformFailure>).errors ?? [];
    if (!first) throw error;
    return { code: '', specifiers: [], faults: [syntaxFault(first.location?.line ?? 1, first.text)] };
  }
}
