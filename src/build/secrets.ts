import { createCache } from './cache.ts';
import type { BuildContext } from './context.ts';
import { envFiles } from './env.ts';
import { type FoundKey, findKeys } from './key-patterns.ts';
import { locator, type Place } from './problems.ts';
import { isMedia, isPage, isStylesheet } from './resolve.ts';
import type { Graph } from './scripts/graph.ts';

const scans = createCache<FoundKey[]>(4);
const sightings = createCache<{ found: boolean }>(1);

const isBinary = (path: string) => isMedia(path) && !/\.(svg|webmanifest|vtt)$/i.test(path);

/** Reports the secret keys in a finished site. Scripts are scanned by module, so a change costs one module's scan. */
export async function checkSecrets(context: BuildContext, graph: Graph): Promise<void> {
  const work = [checkEnv(context)];
  const check = (cacheKey: string, text: () => Promise<string> | string, sources: () => string[]) => {
    const scan = scans(cacheKey, async () => findKeys(await text()));
    work.push(scan.then((keys) => (keys.length > 0 ? reportKeys(context, keys, sources()) : undefined)));
  };
  const paths = () => [...context.files.keys()];

  for (const node of graph.nodes.values())
    if (node.kind === 'script')
      check(
        `${node.key} ${node.unused}`,
        () => node.module.code,
        () => [node.path],
      );
  for (const [path, ref] of context.site) {
    if (isBinary(path)) continue;
    const made = context.generated.get(ref.hash);
    if (!made) {
      const copies = () => paths().filter((source) => context.files.get(source)?.hash === ref.hash);
      check(
        ref.hash,
        () => context.text(ref),
        () => [`public/${path}`, path].filter((source) => copies().includes(source)).concat(copies()),
      );
    } else if (isPage(path) || isStylesheet(path))
      check(
        ref.hash,
        () => new TextDecoder().decode(made),
        () => [...(isPage(path) ? [path] : paths().filter(isStylesheet)), ...envFiles.toReversed()],
      );
  }
  await Promise.all(work);
}

/** A value that nothing uses is in no output, and harms nobody. */
async function checkEnv(context: BuildContext): Promise<void> {
  const settings = Object.entries(context.env).map(([name, value]) => `${name}=${value}`);
  for (const key of findKeys(settings.join('\n'))) {
    for (const [hash, { buffer, byteOffset, length }] of context.generated) {
      const search = () => ({ found: Buffer.from(buffer, byteOffset, length).includes(key.text) });
      if (!(await sightings(`${hash} ${key.text}`, search)).found) continue;
      await reportKeys(context, [key], envFiles.toReversed());
      break;
    }
  }
}

async function reportKeys(context: BuildContext, keys: FoundKey[], sources: string[]): Promise<void> {
  for (const { kind, text } of keys) {
    const message = `This line holds ${kind}, which every visitor of the app could read. Remove it, call that service from a server of your own, and replace the key if it was ever shared.`;
    context.problems.push({ ...(await placeOf(context, text, sources)), message });
  }
}

async function placeOf(context: BuildContext, key: string, sources: string[]): Promise<Place> {
  for (const path of sources) {
    const ref = context.files.get(path);
    const text = ref ? await context.text(ref) : '';
    const at = text.indexOf(key);
    if (at >= 0) return { path, line: locator(text)(at).line };
  }
  // The key was written in pieces, which the build joined.
  return { path: sources.find((path) => context.files.has(path)) ?? 'index.html', line: 1 };
}
