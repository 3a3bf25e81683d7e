import { type FileRef, lightBatches } from '../core/tree.ts';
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

/** Keys are ASCII, and a character for each byte is the quickest text to make and to search. */
const searchable = ({ buffer, byteOffset, length }: Uint8Array) =>
  Buffer.from(buffer, byteOffset, length).toString('latin1');

/** Reports the secret keys in a finished site. Scripts are scanned by module, so a change costs one module's scan. */
export async function checkSecrets(context: BuildContext, graph: Graph): Promise<void> {
  const check = async (cacheKey: string, text: () => Promise<string> | string, sources: () => string[]) => {
    const keys = await scans(cacheKey, async () => findKeys(await text()));
    if (keys.length > 0) await reportKeys(context, keys, sources());
  };
  const paths = () => [...context.files.keys()];

  function checkOutput([path, ref]: [string, FileRef]) {
    const made = context.generated.get(ref.hash);
    if (!made) {
      const copies = () => paths().filter((source) => context.files.get(source)?.hash === ref.hash);
      return check(
        ref.hash,
        async () => searchable(await context.content(ref)),
        () => [`public/${path}`, path].filter((source) => copies().includes(source)).concat(copies()),
      );
    }
    if (!isPage(path) && !isStylesheet(path)) return undefined;
    return check(
      ref.hash,
      () => searchable(made),
      () => [...(isPage(path) ? [path] : paths().filter(isStylesheet)), ...envFiles.toReversed()],
    );
  }

  const work = [checkEnv(context)];
  for (const node of graph.nodes.values())
    if (node.kind === 'script')
      work.push(
        check(
          `${node.key} ${node.unused}`,
          () => node.module.code,
          () => [node.path],
        ),
      );
  await Promise.all(work);
  const outputs = context.site.entries().filter(([path]) => !isBinary(path));
  for (const batch of lightBatches(outputs, ([, ref]) => ref.bytes)) await Promise.all(batch.map(checkOutput));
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
