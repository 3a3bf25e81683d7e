import { fold } from '../../core/text.ts';
import { sha256 } from '../../core/tree.ts';

/** Pen strokes, 40 high and centred on x = 0, so that an icon looks the same whatever fonts a machine has. */
const strokes: Record<string, string> = {
  a: 'M-17 40 0 0 17 40M-11 28H11',
  b: 'M-12 19H2A9.5 9.5 0 0 0 2 0H-12V40H4A10.5 10.5 0 0 0 4 19Z',
  c: 'M15 6A19 20 0 1 0 15 34',
  d: 'M-14 0V40H-3A19 20 0 0 0-3 0Z',
  e: 'M13 0H-12V40H13M-12 20H9',
  f: 'M13 0H-11V40M-11 20H9',
  g: 'M14 5A19 20 0 1 0 19 22H4',
  h: 'M-15 0V40M15 0V40M-15 20H15',
  i: 'M0 0V40M-9 0H9M-9 40H9',
  j: 'M10 0V29A11 11 0 0 1-12 29',
  k: 'M-13 0V40M13 0-13 26M-3 17 14 40',
  l: 'M-11 0V40H13',
  m: 'M-19 40V0L0 27 19 0V40',
  n: 'M-15 40V0L15 40V0',
  o: 'M0 0A19 20 0 0 0 0 40 19 20 0 0 0 0 0Z',
  p: 'M-12 40V0H2A12 12 0 0 1 2 24H-12',
  q: 'M0 0A19 20 0 0 0 0 40 19 20 0 0 0 0 0ZM5 27 19 42',
  r: 'M-12 40V0H2A11.5 11.5 0 0 1 2 23H-12M2 23 14 40',
  s: 'M12 5C7-3-13-2-13 10-13 23 13 16 13 30 13 42-8 43-14 34',
  t: 'M-16 0H16M0 0V40',
  u: 'M-15 0V25A15 15 0 0 0 15 25V0',
  v: 'M-17 0 0 40 17 0',
  w: 'M-23 0-12 40 0 8 12 40 23 0',
  x: 'M-15 0 15 40M15 0-15 40',
  y: 'M-16 0 0 22 16 0M0 22V40',
  z: 'M-14 0H14L-14 40H14',
  0: 'M-13 13V27A13 13 0 0 0 13 27V13A13 13 0 0 0-13 13Z',
  1: 'M-9 9 4 0V40',
  2: 'M-12 9C-10-4 13-3 12 11 11 20-5 29-12 40H13',
  3: 'M-11 5C-4-5 19 1 9 15Q6 19-1 19C20 19 15 43-2 40Q-9 39-12 34',
  4: 'M7 40V0L-15 29H15',
  5: 'M11 0H-8L-11 18C4 9 15 19 13 29 10 43-7 42-12 35',
  6: 'M5 0-10 21A12.5 12.5 0 1 0-9.9 20.9',
  7: 'M-13 0H13L-4 40',
  8: 'M0 18A10.5 9 0 0 1 0 0 10.5 9 0 0 1 0 18 13 11 0 0 0 0 40 13 11 0 0 0 0 18Z',
  9: 'M-5 40 10 19A12.5 12.5 0 1 0 9.9 19.1',
};

/** For names in other scripts. */
const spark = 'M0 0Q3 17 20 20 3 23 0 40-3 23-20 20-3 17 0 0Z';

/** White is easy to read on each. */
const colours = ['#4f46d6', '#2563eb', '#0e7490', '#047857', '#b45309', '#c2410c', '#be123c', '#a21caf', '#7c3aed'];

/** An SVG of a name's first letter on a tile whose colour follows from the name. */
export function letterIcon(name: string): string {
  const [letter = ''] = fold(name).match(/[\p{L}\p{N}]/u) ?? [];
  const colour = colours[Number.parseInt(sha256(name).slice(0, 6), 16) % colours.length];
  const pen = 'fill="none" stroke="#fff" stroke-width="8" stroke-linecap="round" stroke-linejoin="round"';
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100"><rect width="100" height="100" rx="22" fill="${colour}"/><path transform="translate(50 30)" d="${strokes[letter] ?? spark}" ${pen}/></svg>`;
}
