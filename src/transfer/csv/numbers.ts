import { Refusal } from '../../core/refusal.ts';
import { quote } from '../../core/text.ts';

export const decimalMarks = ['point', 'comma'] as const;
export type DecimalMark = (typeof decimalMarks)[number];

const forms: Record<DecimalMark, RegExp> = {
  point: /^[+-]?(\d+|[1-9]\d{0,2}([,\s'’]\d{3})+|[1-9]\d?(,\d\d)+,\d{3}|(?=\.\d))(\.\d+)?(e[+-]?\d+)?$/i,
  comma: /^[+-]?(\d+|[1-9]\d{0,2}([.\s'’]\d{3})+|(?=,\d))(,\d+)?(e[+-]?\d+)?$/i,
};

function readAs(cell: string, mark: DecimalMark): number | undefined {
  if (cell.length > 100) return undefined;
  const bare = cell
    .trim()
    .replace('−', '-')
    .replace(/^(-?)\p{Sc}\s?|\s?\p{Sc}$/u, '$1');
  if (!forms[mark].test(bare)) return undefined;
  return Number(bare.replace(mark === 'point' ? /[,\s'’]/g : /[.\s'’]/g, '').replace(',', '.'));
}

/** The mark that a column's own cells settle on. With none to go by, a file of commas keeps the point for decimals. */
export function decimalMarkOf(cells: string[], delimiter: string): DecimalMark | undefined {
  const fitting = decimalMarks.filter((mark) =>
    cells.some((cell) => decimalMarks.every((other) => (readAs(cell, other) !== undefined) === (other === mark))),
  );
  if (fitting.length > 0) return fitting.length === 1 ? fitting[0] : undefined;
  return delimiter === ',' && !cells.some((cell) => cell.includes(',')) ? 'point' : undefined;
}

export function readNumber(name: string, cell: string, mark?: DecimalMark): number {
  const readings = new Set((mark ? [mark] : decimalMarks).flatMap((each) => readAs(cell, each) ?? []));
  const [value, other] = readings;
  const refuse = (rest: string) => new Refusal('invalid_input', `${name} has ${quote(cell)}, which ${rest}.`);
  if (value === undefined) throw refuse(`is not a number: write it like ${mark === 'comma' ? '1234,5' : '1234.5'}`);
  if (other !== undefined) throw refuse(`could be ${value} or ${other}: set decimal_mark to point or comma`);
  if (/^\s*-?\d{16,}\s*$/.test(cell) && String(value) !== cell.trim()) {
    throw refuse('has more digits than a number keeps: use a text field for it');
  }
  return value;
}
