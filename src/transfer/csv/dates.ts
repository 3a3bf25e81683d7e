import { Refusal } from '../../core/refusal.ts';
import { quote } from '../../core/text.ts';

export const dateOrders = ['day-first', 'month-first'] as const;
export type DateOrder = (typeof dateOrders)[number];

const months = 'january february march april may june july august september october november december'.split(' ');

const yearFirst = /^(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)(?<time>[T ].+)?$/;
const yearLast = /^(?<first>\d\d?)(?<mark>[-/.]) ?(?<second>\d\d?)[-/.] ?(?<year>\d{4})(?<time> .+)?$/;
const dayThenName = /^(?<day>\d\d?)[ -](?<month>[a-z]{3,9})\.?[ -](?<year>\d{4})(?<time> .+)?$/i;
const nameThenDay = /^(?<month>[a-z]{3,9})\.? (?<day>\d\d?),? (?<year>\d{4})(?<time> .+)?$/i;

/** The order that a column's own cells settle on, as 25/04/2027 does. */
export function dateOrderOf(cells: string[]): DateOrder | undefined {
  const parts = cells.map((cell) => cell.trim().match(yearLast)?.groups).filter((groups) => groups !== undefined);
  // No country writes the month first with dots.
  const dayFirst = parts.some(({ first, mark }) => Number(first) > 12 || mark === '.');
  const monthFirst = parts.some(({ second }) => Number(second) > 12);
  if (dayFirst === monthFirst) return undefined;
  return dayFirst ? 'day-first' : 'month-first';
}

/** A cell in ISO form. Whether that day exists is for the field's own check. */
export function readDate(name: string, cell: string, given?: DateOrder): string {
  const refuse = (rest: string) => new Refusal('invalid_input', `${name} has ${quote(cell)}, which ${rest}.`);
  const text = cell.trim();
  const parts = [yearFirst, yearLast, dayThenName, nameThenDay].map((form) => text.match(form)?.groups).find(Boolean);
  if (!parts) throw refuse('is not a date with a four-digit year: write it like 2027-03-04');

  let { year, month = '', day = '', first, second, time } = parts;
  if (first && second) {
    const order = given ?? (Number(first) > 12 || Number(second) > 12 ? dateOrderOf([text]) : undefined);
    if (!order && Number(first) !== Number(second)) {
      throw refuse('could have the day or the month first: set date_order to day-first or month-first');
    }
    [day, month] = order === 'month-first' ? [second, first] : [first, second];
  }
  const monthNumber = Number(month) || months.findIndex((full) => full.startsWith(month.toLowerCase())) + 1;
  const date = `${year}-${String(monthNumber).padStart(2, '0')}-${day.padStart(2, '0')}`;
  // Spreadsheets and databases add midnight to a plain day.
  if (!time || /^.(0?0:00(:00(\.0+)?)?|12:00(:00)? AM)$/.test(time)) return date;
  const [, from = '', to = ''] = /^ (\d\d?:\d\d)-(\d\d:\d\d)$/.exec(time) ?? [];
  if (to > from.padStart(5, '0'))
    throw refuse('could be a range of times: write one time, like 2027-03-04T09:30:00-05:00');
  if (/(Z|[+-]\d\d:?\d\d)$/.test(time)) return `${date}T${time.slice(1)}`;
  throw refuse('does not say its time zone: write it like 2027-03-04T09:30:00+01:00');
}
