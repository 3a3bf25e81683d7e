import { lineAt, textOf } from '../core/text.ts';
import { eachFile, type Files } from '../core/tree.ts';
import type { PointedElement } from './types.ts';

const source = /\.([jt]sx?|html)$/;
const mostBytes = 200_000;
const mostSources = 3;

/** Stock components hold the classes of every button, and are seldom what one button's change is about. */
const stock = /(^|\/)components\/ui\//;

/** Matches words as they stand in source, where a line may break between any two. */
function cluesOf({ text, classes, selector }: PointedElement): { pattern: RegExp; weight: number }[] {
  const words = (phrase: string) => phrase.match(/\S+/g)?.map(RegExp.escape) ?? [];
  const whole = (pattern: string, flags = '') =>
    new RegExp(`(?<![\\p{L}\\p{N}-])${pattern}(?![\\p{L}\\p{N}-])`, `u${flags}`);
  const [said, names] = [words(text), words(classes).slice(0, 30)];
  const id = selector.match(/#([\w-]+)$/)?.[1];
  const clues = [
    // Styles may change the case of what is shown, and data may fill in its later words.
    said.length > 0 && { pattern: whole(said.slice(0, 12).join('\\s+'), 'i'), weight: 6 },
    said.length > 3 && { pattern: whole(said.slice(0, 3).join('\\s+'), 'i'), weight: 2 },
    id && { pattern: new RegExp(`id=["']${RegExp.escape(id)}["']`), weight: 6 },
    names.length > 1 && { pattern: whole(names.join('\\s+')), weight: 4 },
    ...names.map((name) => ({ pattern: whole(name), weight: 2 / names.length })),
  ];
  return clues.filter((clue) => typeof clue === 'object');
}

/** Where an element is most likely written, best first. A production build keeps no map from one to the other. */
export async function sourcesOf(element: PointedElement, files: Files): Promise<{ path: string; line: number }[]> {
  const clues = cluesOf(element);
  const tree = new Map(files.tree.entries().filter(([path, { bytes }]) => source.test(path) && bytes <= mostBytes));
  const found = [];
  for await (const [path, content] of eachFile({ tree, read: files.read })) {
    const text = textOf(content) ?? '';
    const hits = clues.map(({ pattern, weight }) => ({ at: text.search(pattern), weight })).filter(({ at }) => at >= 0);
    const score = hits.reduce((sum, { weight }) => sum + weight, 0) / (stock.test(path) ? 2 : 1);
    const isMarkup = new RegExp(`<${RegExp.escape(element.tag)}\\b`, 'i').test(text);
    if (hits[0] && score > 1) found.push({ path, line: lineAt(text, hits[0].at), score: score + Number(isMarkup) });
  }
  return found
    .sort((a, b) => b.score - a.score)
    .slice(0, mostSources)
    .map(({ path, line }) => ({ path, line }));
}
