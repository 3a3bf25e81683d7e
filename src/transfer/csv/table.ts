import { CsvError, type Options, parse } from 'csv-parse/sync';
import { limits } from '../../core/limits.ts';
import { Refusal } from '../../core/refusal.ts';
import { clip, count, fold, quote, textOf } from '../../core/text.ts';
import { withoutFence } from '../../projects/patch/fence.ts';

export interface Row {
  /** As a spreadsheet numbers it. */
  number: number;
  /** By column name. An empty cell is null, and `""` in a file that quotes only where it must is an empty text. */
  cells: Map<string, string | null>;
}

export interface Table {
  delimiter: string;
  columns: string[];
  rows: Row[];
}

const delimiters = [',', ';', '\t', '|'];
const rowsAboveHeader = 20;
/** These count blank ones too, which cost as much to parse. */
const most = limits.app.csvWithBlanks;
const lenient: Options = { relax_column_count: true, relax_quotes: true, record_delimiter: ['\r\n', '\n', '\r'] };

const invalid = (sentence: string) => new Refusal('invalid_input', sentence);
const tooMany = (amount: number, noun: string) =>
  new Refusal('too_large', `The file has more than ${count(amount, noun)}: send it in parts.`);
const isFilled = (cell: string | null): cell is string => cell !== null && cell.trim() !== '';
const loosely = (name: string) => fold(name).replace(/[^\p{L}\p{N}]/gu, '');

function namesFor(heading: string, names: string[]): string[] {
  if (names.includes(heading.trim())) return [heading.trim()];
  const wanted = loosely(clip(heading, 200));
  return names.filter((name) => loosely(name) === wanted);
}

/** The rows of a CSV file whose columns are among `names`. */
export function readTable(file: Uint8Array, names: string[]): Table {
  const whole = textOf(file)?.replace(/^\uFEFF+/, '');
  if (whole === undefined) {
    throw invalid('The file is not text in UTF-8: in the spreadsheet, save it as "CSV UTF-8", and send that.');
  }
  const [hint = '', stated] = whole.match(/^"?sep=(.)"?[,;\t]*(?:\r\n|\n|\r)/i) ?? [];
  const text = withoutBlankEnd(withoutFence('rows.csv', whole.slice(hint.length)));
  const { delimiter, index, header } = findHeader(text, stated ? [stated] : delimiters, names);
  const columns = nameColumns(header, names);

  // A file that pads its header pads its cells too. In any other, spaces belong to the text.
  const padded = header.length > 1 && header.slice(1).every((heading) => heading.startsWith(' '));
  const rows: Row[] = [];
  let [number, cellsRead] = [0, 0];
  let quotesEverything = false;
  const take = (cells: (string | null)[]) => {
    if (++number > most.rows) throw tooMany(most.rows, 'row');
    if (number <= index + 1 || !cells.some(isFilled)) return;
    if (rows.length === limits.app.csvRows) throw tooMany(limits.app.csvRows, 'row');
    rows.push(placeCells(cells, columns, number, header));
  };
  try {
    parse(text, {
      ...lenient,
      delimiter,
      trim: padded,
      cast(cell, { quoting }) {
        if (++cellsRead > most.cells) throw tooMany(most.cells, 'cell');
        if (number === index && quoting) quotesEverything = true;
        return cell === '' && (quotesEverything || !quoting) ? null : cell;
      },
      on_record: (cells) => void take(cells),
      max_record_size: 2 * limits.app.recordBytes,
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    if (error.code === 'CSV_MAX_RECORD_SIZE') {
      throw invalid(`Row ${number + 1} is too long for a record: shorten it, or close its quotation mark.`);
    }
    throw invalid(`Row ${number + 1} has a quotation mark that is not closed: close it, or save the file again.`);
  }
  return { delimiter, columns: columns.filter((name) => name !== undefined), rows };
}

/** A spreadsheet saves every row that was ever formatted, which can be a million. */
function withoutBlankEnd(text: string): string {
  let end = text.length;
  for (let at = end - 1; at >= 0 && ' ,;\t\r\n'.includes(text.charAt(at)); at--) {
    if (text[at] === '\r' || text[at] === '\n') end = at;
  }
  return text.slice(0, end);
}

/** The header is the row near the top that names most fields, under whichever delimiter. Titles may stand above it. */
function findHeader(text: string, candidates: string[], names: string[]) {
  const start = text.slice(0, 64 * 1024);
  const found = candidates.flatMap((delimiter) => {
    const top: string[][] = parse(start, { ...lenient, delimiter, to: rowsAboveHeader, skip_records_with_error: true });
    const scoreOf = (row: string[]) => row.filter((cell) => isFilled(cell) && namesFor(cell, names).length > 0).length;
    const index = top.findIndex((row) => scoreOf(row) > 0);
    const header = top[index];
    return header ? [{ delimiter, index, header, score: scoreOf(header) }] : [];
  });
  const [best] = found.sort((a, b) => b.score - a.score || a.index - b.index || b.header.length - a.header.length);
  if (best) return best;
  const cause = text.trim() === '' ? 'The file is empty' : 'The file has no header row';
  throw invalid(`${cause}: start it with a row of field names, from ${clip(names.join(', '), 500)}.`);
}

function nameColumns(header: string[], names: string[]): (string | undefined)[] {
  const taken = new Set<string>();
  return header.map((heading) => {
    if (!isFilled(heading)) return undefined;
    const [name, other] = namesFor(heading, names);
    if (name === undefined) {
      const known = clip(names.join(', '), 500);
      throw invalid(`The column ${quote(heading)} is no field of this collection: remove it, or use one of ${known}.`);
    }
    if (other) throw invalid(`The column ${quote(heading)} could be ${name} or ${other}: spell it as one of them.`);
    if (taken.has(name)) throw invalid(`There are two columns for ${name}: remove one.`);
    taken.add(name);
    return name;
  });
}

function placeCells(given: (string | null)[], columns: (string | undefined)[], number: number, header: string[]): Row {
  if (columns.length > 1 && header.every((heading, at) => heading.trim() === (given[at]?.trim() ?? ''))) {
    throw invalid(`Row ${number} repeats the header: remove it.`);
  }
  const cells: Row['cells'] = new Map();
  for (const [at, cell] of given.entries()) {
    const name = columns[at];
    if (name !== undefined) cells.set(name, cell);
    else if (isFilled(cell)) {
      throw invalid(
        `Row ${number} has ${quote(cell)} in a column with no name: name the column, or put quotation marks around a value that contains the separator.`,
      );
    }
  }
  return { number, cells };
}
