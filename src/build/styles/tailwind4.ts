import { LRUCache } from 'lru-cache';
import { compile, __unstable__loadDesignSystem as loadDesignSystem } from 'tailwindcss';
import { reviveConfig, shippedPlugin, shippedPlugins } from './config/plugins.ts';
import type { Plan } from './setup.ts';
import type { StyleSources } from './sources.ts';

type Options = NonNullable<Parameters<typeof compile>[1]>;
type Module = Awaited<ReturnType<NonNullable<Options['loadModule']>>>['module'];

interface Kept {
  design: Awaited<ReturnType<typeof loadDesignSystem>>;
  verdicts: Map<string, boolean>;
  last?: { compiler: Awaited<ReturnType<typeof compile>>; classes: string[] };
}

const mostVerdicts = 50_000;
const designs = new LRUCache<string, Kept>({ max: 8 });

export async function planTailwind4(
  sources: StyleSources,
  scripts: string[],
  key: string,
  words: ReadonlySet<string>,
): Promise<Plan> {
  const [css = ''] = sources.texts.values();
  const options = optionsFor(sources, scripts);
  if (!sources.texts.values().some((text) => /@tailwind\s+utilities/.test(text)))
    return { classes: [], print: async () => (await compile(css, options)).build([]) };

  const kept: Kept = designs.get(key) ?? { design: await loadDesignSystem(css, options), verdicts: new Map() };
  const chosen = new Set<string>();
  for (const group of [words, sources.classes]) for (const word of group) if (isClass(kept, word)) chosen.add(word);
  designs.set(key, kept.verdicts.size < mostVerdicts ? kept : undefined);
  const classes = [...chosen].sort();
  return {
    classes,
    async print() {
      // A compiler keeps every class that it has seen, so it serves again only while all of those are still in use.
      const { last } = kept;
      kept.last = undefined;
      const compiler = last?.classes.every((word) => chosen.has(word)) ? last.compiler : await compile(css, options);
      const built = compiler.build(classes);
      kept.last = { compiler, classes };
      return built;
    },
  };
}

function optionsFor({ texts }: StyleSources, scripts: string[]): Options {
  const misunderstood = (id: string) => new Error(`The import of \`${id}\` was not understood`);
  return {
    async loadStylesheet(id) {
      const content = texts.get(id);
      if (content === undefined) throw misunderstood(id);
      return { path: id, base: '', content };
    },
    async loadModule(id, _base, kind) {
      const script = scripts[Number(id)];
      if (script === undefined) throw misunderstood(id);
      return { path: id, base: '', module: moduleOf(script, kind) as Module };
    },
  };
}

function moduleOf(script: string, kind: 'plugin' | 'config'): unknown {
  if (shippedPlugins.includes(script)) return shippedPlugin(script, 4);
  const config = reviveConfig(script, 4);
  // A plugin of the project has had its options already.
  return kind === 'config' ? config : Object.assign(() => config.plugins[0], { __isOptionsFunction: true });
}

/** Most words are not classes. Leaving them out means that a change of text needs no new CSS. */
function isClass({ design, verdicts }: Kept, word: string): boolean {
  const known = verdicts.get(word);
  if (known !== undefined) return known;
  // Naming a theme variable is what keeps it in the output.
  const verdict = word.startsWith('--') || design.candidatesToCss([word])[0] !== null;
  verdicts.set(word, verdict);
  return verdict;
}
