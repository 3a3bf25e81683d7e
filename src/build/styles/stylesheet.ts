import { transform } from 'esbuild';
import { LRUCache } from 'lru-cache';
import { compile, __unstable__loadDesignSystem as loadDesignSystem } from 'tailwindcss';
import type { Problem } from '../../core/problem.ts';
import { sha256 } from '../../core/tree.ts';
import { createCache } from '../cache.ts';
import { type BuildContext, type Output, outputOf } from '../context.ts';
import { gatherSources, type StyleSource, type StyleSources } from './sources.ts';
import { replaceUrls, serveUrlsIn } from './urls.ts';

/** The oldest browsers that Tailwind 4 supports. */
const target = ['chrome111', 'firefox128', 'safari16.4'];
const mostVerdicts = 50_000;

interface Judge {
  design: Awaited<ReturnType<typeof loadDesignSystem>>;
  verdicts: Map<string, boolean>;
}

const outputs = createCache<Output>(16);
const judges = new LRUCache<string, Judge>({ max: 8 });

/** Compiles and minifies a stylesheet, or reports why not. `words` are all that could be classes in the app. */
export async function buildStylesheet(
  context: BuildContext,
  source: StyleSource,
  words: ReadonlySet<string>,
): Promise<Output | undefined> {
  const knownProblems = context.problems.length;
  const sources = await gatherSources(context, source);
  if (context.problems.length > knownProblems) return undefined;

  const [css = ''] = sources.texts.values();
  const options = {
    async loadStylesheet(id: string) {
      const content = sources.texts.get(id);
      if (content === undefined) throw new Error(`The import of \`${id}\` was not understood`);
      return { path: id, base: '', content };
    },
  };
  const key = sha256(JSON.stringify([[...sources.texts], sources.remoteImports]));
  let minifying = false;
  try {
    let classes: string[] = [];
    if (sources.texts.values().some((text) => /@tailwind\s+utilities/.test(text))) {
      const judge = judges.get(key) ?? { design: await loadDesignSystem(css, options), verdicts: new Map() };
      classes = [...words.union(new Set(sources.classes))].filter((word) => isClass(judge, word)).sort();
      judges.set(key, judge.verdicts.size < mostVerdicts ? judge : undefined);
    }
    const images = serveUrlsIn(context, classes.join(' '), source.path);
    return await outputs(sha256(`${key} ${classes.join(' ')} ${[...images.values()]}`), async () => {
      // A compiler keeps every class that it has seen, so one that was reused would give CSS with a history.
      const built = replaceUrls((await compile(css, options)).build(classes), images);
      minifying = true;
      const minified = await transform(sources.remoteImports.join('') + built, { loader: 'css', minify: true, target });
      return outputOf(minified.code);
    });
  } catch (error) {
    // The minifier forgives bad CSS, so a failure there is not the app's.
    if (minifying) throw error;
    context.problems.push(explain((error as Error).message, source, sources));
    return undefined;
  }
}

/** Most words are not classes. Leaving them out means that a change of text needs no new CSS. */
function isClass({ design, verdicts }: Judge, word: string): boolean {
  // Naming a theme variable is what keeps it in the output.
  const verdict = verdicts.get(word) ?? (word.startsWith('--') || design.candidatesToCss([word])[0] !== null);
  verdicts.set(word, verdict);
  return verdict;
}

/** Tailwind's errors have no position, but they quote what is wrong. */
function explain(reason: string, source: StyleSource, { texts }: StyleSources): Problem {
  const quoted = /`([^`]+)`/.exec(reason)?.[1] ?? '';
  const isApply = reason.startsWith('Cannot apply');
  const message = reason.startsWith('Cannot apply unknown utility class')
    ? `@apply names "${quoted}", which is not a class here. Correct it or define it with @theme or @utility; a separate stylesheet also needs @reference to the main one.`
    : `Tailwind cannot build this CSS: ${reason.split('\n')[0]?.replace(/\.$/, '')}. Correct or remove the rule.`;
  const exactly = RegExp.escape(quoted);
  const pattern = new RegExp(isApply ? `(?<=@apply(\\s[^;}]*)?\\s)${exactly}(?![^\\s;}])` : exactly);
  for (const [id, text] of texts) {
    const at = id.startsWith('/') && quoted ? text.search(pattern) : -1;
    if (at >= 0) return { path: id.slice(1), line: text.slice(0, at).split('\n').length, message };
  }
  return { path: source.path, line: 'line' in source ? source.line : 1, message };
}
