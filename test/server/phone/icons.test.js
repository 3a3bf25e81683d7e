import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import sharp from 'sharp';
import { beforeAll, expect, test } from 'vitest';
import { scratchFolder } from '../../support/process.js';
import { useSetherion } from '../../support/server.js';
import { pixelsOf, published } from './support.js';

const server = useSetherion();
const svg = (inner) => `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10">${inner}</svg>`;
const plain = (side, background) => sharp({ create: { width: side, height: side, channels: 3, background } });
const iconOf = async (app, name = 'icon-192') => pixelsOf((await app.get(`/_phone/${name}.png`)).bytes);
const [red, white] = ['ff0000ff', 'ffffffff'];

let lettered;
beforeAll(async () => {
  lettered = await published(server, 'Íris');
});

test("the starter's icon gives way to the name's first letter, in every size that the manifest names", async () => {
  const { icons } = (await lettered.get('/_phone/manifest.webmanifest')).json;
  expect(icons.map(({ sizes, purpose }) => `${sizes} ${purpose}`)).toEqual([
    '192x192 any',
    '512x512 any',
    '512x512 maskable',
  ]);
  for (const { src, sizes } of icons) {
    const { width, height, at } = await pixelsOf((await lettered.get(src)).bytes);
    expect(`${width}x${height}`).toBe(sizes);
    // The stem of an I, where the starter's spark would be wide.
    expect([at(0.5, 0.5), at(0.5, 0.4)]).toEqual([white, white]);
    expect(at(0.57, 0.5)).toBe(at(0.5, 0.15));
  }
  expect((await iconOf(lettered)).at(0, 0)).toMatch(/00$/);
  for (const name of ['icon-maskable', 'apple-touch-icon']) {
    const { at } = await iconOf(lettered, name);
    expect(at(0, 0)).toBe(at(0.5, 0.15));
  }
});

test("a bare logo stands on white, inside a maskable icon's safe circle", async () => {
  const logo = svg('<path d="M0 0H4V4H0ZM6 6H10V10H6Z" fill="red"/>');
  const app = await published(server, 'Logo', { 'public/icon.svg': `\uFEFF<?xml version="1.0"?>\r\n${logo}` });
  expect((await iconOf(app)).at(0.1, 0.1)).toBe(red);
  const { at } = await iconOf(app, 'icon-maskable');
  expect([at(0.21, 0.21), at(0.25, 0.25)]).toEqual([white, red]);
});

test('a picture is used whatever its form, and a broken one beside it is passed over', async () => {
  const picture = await plain(300, 'red').webp({ lossless: true }).toBuffer();
  const app = await published(server, 'Photo', { 'public/icon.svg': '<svg', 'public/icon.png': picture });
  expect((await iconOf(app, 'apple-touch-icon')).at(0.5, 0.5)).toBe(red);
});

test('a gradient fills a maskable icon, with no seam', async () => {
  const fade = '<linearGradient id="a"><stop stop-color="red"/><stop offset="1" stop-color="blue"/></linearGradient>';
  const app = await published(server, 'Fade', {
    'public/icon.svg': svg(`${fade}<path d="M0 0H10V10H0Z" fill="url(#a)"/>`),
  });
  expect((await iconOf(app, 'icon-maskable')).at(0, 0.5)).toMatch(/^f.000.ff$/);
});

const unusable = {
  'is tiny': async () => ({ 'public/icon.png': await plain(32, 'red').png().toBuffer() }),
  'has too many pixels': async () => ({ 'public/icon.png': await plain(4200, 'red').png().toBuffer() }),
  'needs a font': () => ({ 'public/icon.svg': svg('<text y="9">A</text><rect width="9" height="9"/>') }),
  'is empty': () => ({ 'public/icon.svg': svg('') }),
  'names a file of the server': () => {
    const file = join(scratchFolder(), 'other.svg');
    writeFileSync(file, svg('<rect id="a" width="10" height="10" fill="red"/>'));
    return { 'public/icon.svg': svg(`<use href="${pathToFileURL(file)}#a"/>`) };
  },
};

test.each(Object.keys(unusable))('an icon that %s gives way to the letter', async (kind) => {
  const app = await published(server, 'Íris', await unusable[kind]());
  expect((await iconOf(app)).data.equals((await iconOf(lettered)).data)).toBe(true);
});
