import { indentOf } from './lines.ts';

/** One line's indent as `find` has it, and as the file does. */
export type IndentPair = [given: string, real: string];

const tabWidths = [2, 4, 8, 3];

const widthOf = (indent: string, tab: number) => indent.length + (indent.split('\t').length - 1) * (tab - 1);

/** The smallest step between indents made of spaces, which is what the other side's tab stands for. */
function stepOf(indents: string[]): number {
  const widths = [...new Set(indents.filter((indent) => !indent.includes('\t')).map(({ length }) => length))];
  widths.sort((a, b) => a - b);
  return Math.min(...widths.slice(1).map((width, index) => width - (widths[index] ?? 0)));
}

/**
 * Moves `lines` by as much as the file differs from `find`, in the file's kind of indent.
 * Undefined if the pairs differ unevenly: they are then nested in another way, which can mean another thing.
 */
export function reindent(lines: string[], pairs: IndentPair[], fileHasTabs: boolean): string[] | undefined {
  const [first] = pairs;
  if (!first || pairs.every(([given, real]) => given === real)) return lines;
  const shiftAt = (tab: number, [given, real] = first) => widthOf(real, tab) - widthOf(given, tab);
  const even = tabWidths.filter((tab) => pairs.every((pair) => shiftAt(tab, pair) === shiftAt(tab)));

  const reals = pairs.map(([, real]) => real);
  const usesTabs = reals.some(Boolean) ? reals.some((real) => real.includes('\t')) : fileHasTabs;
  const step = stepOf(usesTabs ? lines.filter((line) => line.trim()).map(indentOf) : reals);
  const tab = even.find((width) => width === step) ?? even.find((width) => shiftAt(width) === 0) ?? even[0];
  if (tab === undefined) return undefined;

  const known = new Map(pairs);
  const shift = shiftAt(tab);
  return lines.map((line) => {
    if (line.trim() === '') return line;
    const given = indentOf(line);
    const width = Math.max(widthOf(given, tab) + shift, 0);
    const tabs = usesTabs ? Math.floor(width / tab) : 0;
    return (known.get(given) ?? '\t'.repeat(tabs) + ' '.repeat(width - tabs * tab)) + line.slice(given.length);
  });
}
