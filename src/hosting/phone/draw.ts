// Runs in a process of its own: a picture on standard input, and the icons asked for on standard output.
import { buffer } from 'node:stream/consumers';
import sharp from 'sharp';
import { limits } from '../../core/limits.ts';
import { textOf } from '../../core/text.ts';

/** `plain` keeps the picture's outline. The others fill their square, for a phone to cut its own shape from. */
export type Shape = 'plain' | 'filled' | 'maskable' | 'background' | 'splash';

export interface Drawing {
  shape: Shape;
  size: number;
}

/**
 * How much of the square a picture takes. A tile of one colour blends into its background, a photo or gradient would
 * show a seam there, and a bare logo needs a margin.
 */
const shares = {
  plain: { tile: 1, photo: 1, logo: 1 },
  filled: { tile: 1, photo: 1, logo: 0.72 },
  maskable: { tile: 0.8, photo: 1, logo: 0.56 },
  splash: { tile: 0.25, photo: 0.18, logo: 0.18 },
};

const side = 1024;
const clear = { r: 0, g: 0, b: 0, alpha: 0 };
const raw = { width: side, height: side, channels: 4 } as const;

/** Text needs the machine's fonts, and the rest could bring in other files or pictures of any size. */
const beyondShapes = /<([^\s<>:]+:)?(text|image|feImage|include|foreignObject)[\s/>]|<!ENTITY|@import/i;

async function decode(picture: Buffer): Promise<Buffer> {
  const text = textOf(picture);
  const isSvg = text !== undefined;
  if (isSvg && beyondShapes.test(text)) throw new Error('This SVG holds more than shapes.');
  // An SVG that is read from memory has no folder, so its renderer opens nothing on its behalf.
  const loaders = isSvg ? ['Svg'] : ['Png', 'Jpeg', 'Webp'];
  sharp.block({ operation: ['VipsForeignLoad'] });
  sharp.unblock({ operation: loaders.map((name) => `VipsForeignLoad${name}Buffer`) });

  const image = sharp(picture, { limitInputPixels: limits.icon.mostSide ** 2, autoOrient: true });
  const { width, height } = await image.metadata();
  if (!isSvg && Math.max(width, height) < limits.icon.leastSide) throw new Error('This picture is too small.');
  const square = image.resize(side, side, { fit: 'contain', background: clear });
  return square.toColourspace('srgb').ensureAlpha().raw().toBuffer();
}

function backgroundOf(pixels: Buffer) {
  const at = (x: number, y: number) => {
    const start = (y * side + x) * 4;
    const [r = 0, g = 0, b = 0, alpha = 0] = pixels.subarray(start, start + 4);
    return { r, g, b, alpha };
  };
  const [near, far] = [12, side - 13];
  const along = [0.3, 0.5, 0.7].map((share) => Math.round(side * share));
  const rim = along.flatMap((place) => [at(place, near), at(place, far), at(near, place), at(far, place)]);
  const mean = (points: typeof rim, channel: 'r' | 'g' | 'b') =>
    Math.round(points.reduce((sum, point) => sum + point[channel], 0) / points.length);
  if (rim.every(({ alpha }) => alpha > 250)) {
    const colour = { r: mean(rim, 'r'), g: mean(rim, 'g'), b: mean(rim, 'b') };
    const isEven = rim.every(({ r, g, b }) => Math.hypot(r - colour.r, g - colour.g, b - colour.b) < 12);
    return { kind: isEven ? 'tile' : 'photo', colour } as const;
  }
  const grid = Array.from({ length: 128 ** 2 }, (_, index) => at((index % 128) * 8, Math.floor(index / 128) * 8));
  const inked = grid.filter(({ alpha }) => alpha > 64);
  if (inked.length === 0) throw new Error('This picture is empty.');
  const isPale = Math.min(mean(inked, 'r'), mean(inked, 'g'), mean(inked, 'b')) > 200;
  return { kind: 'logo', colour: isPale ? '#18181b' : '#ffffff' } as const;
}

const pixels = await decode(await buffer(process.stdin));
const { kind, colour } = backgroundOf(pixels);

function draw({ shape, size }: Drawing) {
  if (shape === 'background') return sharp({ create: { width: size, height: size, channels: 3, background: colour } });
  const margin = Math.round((size * (1 - shares[shape][kind])) / 2);
  const picture = sharp(pixels, { raw }).resize(size - 2 * margin);
  if (shape === 'plain') return picture;
  const margins = { top: margin, bottom: margin, left: margin, right: margin };
  return picture.flatten({ background: colour }).extend({ ...margins, background: colour });
}

const drawings: Drawing[] = JSON.parse(process.argv[2] ?? '[]');
const icons = await Promise.all(drawings.map((drawing) => draw(drawing).png().toBuffer()));
process.stdout.write(icons.map((icon) => icon.toString('base64')).join('\n'));
