import { posix } from 'node:path';
import picomatch from 'picomatch';
import { isEnvFile } from '../../../core/env-files.ts';
import { createCache } from '../../cache.ts';
import type { BuildContext } from '../../context.ts';
import { isMedia } from '../../resolve.ts';
import { type Config, tailwind3 } from './internals.ts';

/** The words of a text that could be classes, and those among them with a `min-[…]` or `max-[…]` variant. */
export interface Words {
  all: string[];
  ranged: string[];
}

export interface Content {
  extract(text: string): Words;
  scan(context: BuildContext): Promise<Words[]>;
}

const scannedFiles = createCache<Words>(8);

/** Reads what a config's `content` names, among the project's files alone. */
export function openContent(config: Config): Content {
  const extractLine = tailwind3().extractor({ tailwindConfig: config });
  const extract = (text: string): Words => {
    const lines = new Set(text.split('\n').map((line) => line.trim()));
    const all = [...new Set([...lines].flatMap((line) => extractLine(line)))].filter((word) => word !== '!*');
    return { all, ranged: all.filter((word) => /\b(min|max)-\[/.test(word)) };
  };
  const globs = config.content.files.filter((entry) => typeof entry === 'string').filter(Boolean);
  const normalise = (glob: string) => posix.normalize(glob.replace(/^!/, ''));
  const isNamed = picomatch(globs.filter((glob) => !glob.startsWith('!')).map(normalise), {
    ignore: globs.filter((glob) => glob.startsWith('!')).map(normalise),
  });
  const raw = extract(config.content.files.map((entry) => (entry as { raw?: string })?.raw ?? '').join('\n'));

  async function scan(context: BuildContext): Promise<Words[]> {
    const scans: Promise<Words>[] = [];
    for (const glob of globs.filter((glob) => /^[^!]*node_modules\//.test(glob))) {
      const note = `Tailwind reads only the project's files, so "${glob}" in its content adds no classes. Put those that the package needs in the safelist.`;
      context.notes.push(note);
    }
    for (const [path, ref] of context.files) {
      if (!isNamed(path) || isEnvFile(path) || (isMedia(path) && !path.endsWith('.svg'))) continue;
      const key = JSON.stringify([ref.hash, config.prefix, config.separator]);
      scans.push(scannedFiles(key, async () => extract(await context.text(ref))));
    }
    return [raw, ...(await Promise.all(scans))];
  }
  return { extract, scan };
}
