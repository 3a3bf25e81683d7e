import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { promisify } from 'node:util';
import { Mutex } from 'async-mutex';
import { limits } from '../../core/limits.ts';
import { packageRoot, productVersion } from '../../core/package-root.ts';
import { type FileRef, type Files, readOne, sha256 } from '../../core/tree.ts';
import type { Drawing } from './draw.ts';
import { letterIcon } from './letter-icon.ts';

const drawFile = join(import.meta.dirname, `draw${extname(import.meta.filename)}`);
const starterIconHash = sha256(readFileSync(join(packageRoot, 'starter/public/icon.svg')));
const mostPictures = 3;
/** The server's settings hold keys, which a picture has no use for. */
const env = { SystemRoot: process.env.SystemRoot };
const oneAtATime = new Mutex();

/** The decoders are native code, so a stranger's picture gets a process that can crash or be stopped alone. */
function drawFrom(picture: Uint8Array | string, drawings: Drawing[], timeout: number): Promise<Buffer[]> {
  return oneAtATime.runExclusive(async () => {
    const options = { env, timeout, killSignal: 'SIGKILL', maxBuffer: 64 * 1024 * 1024 } as const;
    const drawing = promisify(execFile)(process.execPath, [drawFile, JSON.stringify(drawings)], options);
    // A process that ends before it has read everything is reported by its exit.
    drawing.child.stdin?.on('error', () => {}).end(picture);
    return (await drawing).stdout.split('\n').map((icon) => Buffer.from(icon, 'base64'));
  });
}

/** An icon that came with a template is not the app's own. Of the others, an SVG or a larger file is sharper. */
function ownPictures({ tree }: Files, paths: string[]): FileRef[] {
  const pictures = paths.flatMap((path) => {
    const ref = tree.get(path);
    if (!ref || ref.bytes > limits.icon.bytes || ref.hash === starterIconHash) return [];
    return /\.(svg|png|jpe?g|webp)$/i.test(path) && path !== 'vite.svg' ? { ...ref, isSvg: /svg$/i.test(path) } : [];
  });
  return pictures.sort((a, b) => Number(b.isSvg) - Number(a.isSvg) || b.bytes - a.bytes).slice(0, mostPictures);
}

/** An app's icons by file name, from the first of its pictures that can be used, or else from its name. */
export function iconsFor(site: Files, paths: string[], name: string, wanted: Record<string, Drawing>) {
  const pictures = ownPictures(site, paths);
  const drawings = Object.values(wanted);
  const letter = letterIcon(name);

  async function drawAll(): Promise<Buffer[]> {
    for (const { hash } of pictures) {
      const picture = await readOne(site.read, hash);
      const icons = await drawFrom(picture, drawings, limits.icon.seconds * 1000).catch(() => undefined);
      if (icons) return icons;
    }
    return drawFrom(letter, drawings, 60_000);
  }

  return {
    recipe: JSON.stringify([productVersion, pictures, letter, wanted]),
    async draw(): Promise<Map<string, Buffer>> {
      const names = Object.keys(wanted);
      return new Map((await drawAll()).map((icon, index) => [String(names[index]), icon]));
    },
  };
}
