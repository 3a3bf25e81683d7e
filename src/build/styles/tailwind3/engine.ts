import { LRUCache } from 'lru-cache';
import postcss, { Result, type Root } from 'postcss';
import { sha256 } from '../../../core/tree.ts';
import type { BuildContext } from '../../context.ts';
import { reviveConfig } from '../config/plugins.ts';
import type { Plan } from '../setup.ts';
import type { StyleSources } from '../sources.ts';
import { type Content, openContent, type Words } from './content.ts';
import { inlineImports } from './imports.ts';
import { type Config, type Context, tailwind3 } from './internals.ts';

interface Kept {
  context: Context;
  /** Without its `@layer` rules, which the context has taken. */
  root: Root;
  safelist: string[];
}

const mostWords = 100_000;
const configs = new LRUCache<string, { config: Config; content: Content }>({ max: 8 });
/** Few, because each holds about 8 MB. */
const contexts = new LRUCache<string, Kept>({ max: 3 });

export async function planTailwind3(
  build: BuildContext,
  sources: StyleSources,
  key: string,
  json = '{"config":{"content":[]}}',
): Promise<Plan> {
  const texts = [...sources.texts.values()];
  if (
    !texts.some((text) => /@(tailwind|apply|screen|layer|variants|responsive)\b|\b(theme|screen|config)\(/.test(text))
  )
    return { classes: [], print: async () => inlineImports(sources.texts).toString() };

  const { config, content } = openConfig(json);
  const create = (): Kept => {
    const root = inlineImports(sources.texts);
    tailwind3().checkDirectives(root);
    tailwind3().partitionApply()(root);
    const context = tailwind3().createContext(config, [], root);
    const listed = context.changedContent.splice(0).map((entry) => entry.content);
    return { context, root, safelist: content.extract(listed.join('\n')).all };
  };
  if (!texts.some((text) => text.includes('@tailwind'))) return { classes: [], print: () => print(create(), []) };

  const words = await content.scan(build);
  const contextKey = sha256(`${key} ${rangesKey(config, words, [json, ...texts])}`);
  const kept = contexts.get(contextKey) ?? create();
  const classes = classesAmong(kept, words);
  const keep = () => contexts.set(contextKey, kept.context.notClassCache.size < mostWords ? kept : undefined);
  keep();
  return {
    classes,
    variant: contextKey,
    async print() {
      // Out of the cache while it is in use, so that neither a failure nor another build can leave it half changed.
      const isFree = contexts.peek(contextKey) === kept && contexts.delete(contextKey);
      const css = await print(isFree ? kept : create(), classes);
      if (isFree) keep();
      return css;
    },
  };
}

function openConfig(json: string) {
  const known = configs.get(json);
  if (known) return known;
  const config = tailwind3().resolveConfig(reviveConfig(json, 3));
  const opened = { config, content: openContent(config) };
  configs.set(json, opened);
  return opened;
}

/** A context that has met `min-[…]` in a second unit refuses all that follow, so it only suits the same ones again. */
function rangesKey({ theme }: Config, words: Words[], texts: string[]): string {
  const ranged = [...new Set(words.flatMap(({ ranged }) => ranged))].sort();
  const isOnePixelScale =
    Object.values(theme.screens ?? {}).every((width) => /^[\d.]+px$/.test(String(width))) &&
    ![...ranged, ...texts].some((text) => /\b(min|max)-\[(?![\d.]+px\])/.test(text));
  return isOnePixelScale ? '' : ranged.join(' ');
}

function classesAmong({ context, safelist }: Kept, words: Words[]): string[] {
  const candidates = new Set(safelist);
  for (const { all } of words) for (const word of all) if (!context.notClassCache.has(word)) candidates.add(word);
  const sorted = [...candidates].sort();
  const unknown = sorted.filter((word) => !context.candidateRuleCache.has(word));
  tailwind3().generateRules(unknown, context);
  return sorted.filter((word) => !context.notClassCache.has(word));
}

async function print(kept: Kept, classes: string[]): Promise<string> {
  const { context } = kept;
  const { generateRules, expand, everyBuild } = tailwind3();
  // Rules that tie keep the order in which they were added, so they are added as a new context would add them.
  const candidates = [...classes, everyBuild].sort();
  generateRules(
    candidates.filter((word) => !context.candidateRuleCache.has(word)),
    context,
  );
  context.ruleCache = new Set(candidates.flatMap((word) => [...(context.candidateRuleCache.get(word) ?? [])]));
  context.stylesheetCache = null;
  const root = kept.root.clone();
  await expand(() => () => context)(root, new Result(postcss(), root, {}));
  // A class with a wrong theme() is found out only now, and leaves traces that a later build would not have.
  const sound = classes.filter((word) => !context.notClassCache.has(word));
  return sound.length < classes.length ? print(kept, sound) : root.toString();
}
