import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { createCache } from './cache.ts';
import type { BuildContext } from './context.ts';
import { packageNameOf } from './packages/specs.ts';

/** One entry of `paths`. Targets are paths from the top of the project; a `*` in them stands for the one in the pattern. */
export interface Alias {
  pattern: string;
  targets: string[];
  /** Packages that keep their names, so that `baseUrl` does not turn `firebase` into firebase.json. */
  except?: ReadonlySet<string>;
}

// A part that makes no sense is passed over, since only imports that depend on it can go wrong, and they say so.
const optional = <Type extends z.ZodType>(type: Type) => type.optional().catch(undefined);
const configSchema = z
  .object({
    extends: optional(z.union([z.string(), z.array(z.string())])),
    references: optional(z.array(z.object({ path: z.string() }))),
    compilerOptions: optional(
      z.object({ baseUrl: optional(z.string()), paths: optional(z.record(z.string(), z.array(z.string()).catch([]))) }),
    ),
  })
  .catch({});

interface Options {
  baseUrl?: string;
  paths?: { folder: string; entries: Record<string, string[]> };
}

const configs = createCache<z.infer<typeof configSchema>>(1);
const mostReads = 50;

function locate(folder: string, reference: string): string {
  const path = reference.replaceAll('\\', '/');
  // A config's absolute path is of its author's disk.
  if (/^(\/|[a-z]:)/i.test(path)) return '..';
  return path.startsWith(`\${configDir}`) ? posix.join('.', path.replace(/^.*?\}/, '')) : posix.join(folder, path);
}

const isInProject = (path: string) => !/^\.\.(\/|$)|(^|\/)node_modules(\/|$)/.test(path);

/** The aliases of tsconfig.json or jsconfig.json and of the configs that it refers to, the most exact first. */
export async function readAliases(context: BuildContext, packages: string[]): Promise<Alias[]> {
  const findConfig = (path: string) =>
    [path, `${path}.json`, posix.join(path, 'tsconfig.json')].find(
      (name) => name.endsWith('.json') && isInProject(name) && context.files.has(name),
    ) ?? [];
  const roots = new Set([findConfig('tsconfig.json'), findConfig('jsconfig.json')].flat());
  let reads = 0;

  async function readOptions(path: string, heirs: string[]): Promise<Options> {
    const ref = context.files.get(path);
    if (!ref || heirs.includes(path) || ++reads > mostReads) return {};
    const config = await configs(ref.hash, async () => configSchema.parse(parse(await context.text(ref))));
    const folder = posix.dirname(path);
    const find = (reference: string) => findConfig(locate(folder, reference));
    for (const other of config.references?.flatMap((reference) => find(reference.path)) ?? []) roots.add(other);
    const options: Options = {};
    const bases = [config.extends ?? []].flat().filter((name) => /^\.\.?[\\/]/.test(name));
    for (const base of bases.flatMap(find)) Object.assign(options, await readOptions(base, [...heirs, path]));
    const { baseUrl, paths } = config.compilerOptions ?? {};
    if (baseUrl !== undefined) options.baseUrl = locate(folder, baseUrl);
    if (paths) options.paths = { folder, entries: paths };
    return options;
  }

  const aliases: Alias[] = [];
  const add = (pattern: string, candidates: string[]) => {
    const targets = candidates.filter(isInProject);
    if (targets.length > 0)
      aliases.push({ pattern, targets, ...(/^@?\*/.test(pattern) && { except: new Set(packages) }) });
  };
  for (const root of roots) {
    const { baseUrl, paths } = await readOptions(root, []);
    for (const [pattern, targets] of Object.entries(paths?.entries ?? {}))
      add(
        pattern,
        targets.map((target) => locate(baseUrl ?? paths?.folder ?? '.', target)),
      );
    if (baseUrl !== undefined) add('*', [posix.join(baseUrl, '*')]);
  }
  const exactness = ({ pattern }: Alias) => (pattern.includes('*') ? pattern.indexOf('*') : Number.MAX_SAFE_INTEGER);
  return aliases.sort((a, b) => exactness(b) - exactness(a));
}

/** The paths that an alias gives a specifier, or none if it does not match. */
export function applyAlias({ pattern, targets, except }: Alias, specifier: string): string[] {
  const star = pattern.indexOf('*');
  if (star < 0) return specifier === pattern ? targets : [];
  const [start, end] = [pattern.slice(0, star), pattern.slice(star + 1)];
  if (!specifier.startsWith(start) || !specifier.slice(star).endsWith(end)) return [];
  if (except?.has(packageNameOf(specifier))) return [];
  return targets.map((target) => target.replace('*', () => specifier.slice(star, specifier.length - end.length)));
}
