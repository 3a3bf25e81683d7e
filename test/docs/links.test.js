import { existsSync, globSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';
import { checkout, proseOf } from '../support/manual.js';

const manual = globSync('docs/*.md', { cwd: checkout });

/** As GitHub makes them from headings. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.+)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );

/** A page's links to this repository. */
function linksIn(page) {
  const links = proseOf(page)
    .replace(/`[^`\n]*`/g, '')
    .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g);
  return [...links].map(([, path, anchor]) => ({ file: path ? posix.join(posix.dirname(page), path) : page, anchor }));
}

const resolves = ({ file, anchor }) =>
  existsSync(posix.join(checkout, file)) && (!anchor || anchorsOf(file).includes(anchor));

test.each(globSync(['*.md', 'docs/*.md', 'guide/*.md'], { cwd: checkout }))('every link in %s resolves', (page) => {
  expect(linksIn(page).filter((link) => !resolves(link))).toEqual([]);
});

test('the README links to every page of the manual', () => {
  expect(linksIn('README.md').map(({ file }) => file)).toEqual(expect.arrayContaining(manual));
});
