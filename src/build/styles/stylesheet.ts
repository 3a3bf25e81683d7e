import type { CssSyntaxError } from 'postcss';
import type { Problem } from '../../core/problem.ts';
import { lineAt } from '../../core/text.ts';
import { sha256 } from '../../core/tree.ts';
import { createCache } from '../cache.ts';
import { type BuildContext, type Output, outputOf } from '../context.ts';
import { minify, minifyUtilities } from './minify.ts';
import { readSetup } from './setup.ts';
import { gatherSources, type StyleSource, type StyleSources } from './sources.ts';
import { planTailwind3 } from './tailwind3/engine.ts';
import { planTailwind4 } from './tailwind4.ts';
import { replaceUrls, serveUrlsIn } from './urls.ts';

const outputs = createCache<Output>(16);

/** Compiles and minifies a stylesheet, or reports why not. `words` are all that could be Tailwind 4 classes in the app. */
export async function buildStylesheet(
  context: BuildContext,
  source: StyleSource,
  words: ReadonlySet<string>,
): Promise<Output | undefined> {
  const knownProblems = context.problems.length;
  const sources = await gatherSources(context, source);
  const { major, scripts } = await readSetup(context, sources);
  if (context.problems.length > knownProblems) return undefined;

  const key = sha256(JSON.stringify([major, scripts, [...sources.texts], sources.remoteImports]));
  let minifying = false;
  try {
    const { classes, variant, print } = await (major === 3
      ? planTailwind3(context, sources, key, scripts[0])
      : planTailwind4(sources, scripts, key, words));
    // A theme may name a picture too, as in backgroundImage.
    const images = serveUrlsIn(context, [...classes, ...scripts].join(' ').replaceAll('\\"', '"'), source.path);
    return await outputs(sha256(`${key} ${variant} ${classes.join(' ')} ${[...images.values()]}`), async () => {
      const built = sources.remoteImports.join('') + replaceUrls(await print(), images);
      if (major === 4 && classes.length > 0) return outputOf(minifyUtilities(built));
      minifying = true;
      return outputOf(await minify(built, major));
    });
  } catch (error) {
    // esbuild forgives bad CSS, so a failure there is not the app's.
    if (minifying) throw error;
    const { message } = error as Error;
    context.problems.push(
      major === 3 ? explainTailwind3(error as CssSyntaxError, source, sources) : explain(message, source, sources),
    );
    return undefined;
  }
}

function explainTailwind3(error: CssSyntaxError, source: StyleSource, sources: StyleSources): Problem {
  const reason = error.reason ?? error.message;
  const explained = explain(reason, source, sources);
  const unknown = /^The `(.+?)` class does not exist\./.exec(reason)?.[1];
  const message = unknown
    ? `@apply names "${unknown}", which is not a class here. Correct it, or define it in the Tailwind config or in a @layer of this stylesheet.`
    : explained.message;
  const id = error.input?.file ?? '';
  const isPlaced = error.line && id.startsWith('/') && sources.texts.has(id);
  return { ...explained, ...(isPlaced && { path: id.slice(1), line: error.line }), message };
}

/** Tailwind 4's errors have no position, but they quote what is wrong. */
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
    if (at >= 0) return { path: id.slice(1), line: lineAt(text, at), message };
  }
  return { path: source.path, line: 'line' in source ? source.line : 1, message };
}
