import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export const checkout = join(import.meta.dirname, '../..');

export const readPage = (path) => readFileSync(join(checkout, path), 'utf8');

const fencedBlock = /^ *```(\w*)\n(.*?)^ *```$/gms;

export const proseOf = (path) => readPage(path).replace(fencedBlock, '');

/** The text of a page's fenced blocks in one language. */
export const examplesIn = (path, language = 'sh') =>
  [...readPage(path).matchAll(fencedBlock)].filter((block) => block[1] === language).map((block) => block[2]);

/** The commands of the README's first example, each as its words. */
export const readmeCommands = () =>
  examplesIn('README.md')[0]
    .trim()
    .split('\n')
    .map((line) => line.replace(/ +#.*/, '').split(' '));
