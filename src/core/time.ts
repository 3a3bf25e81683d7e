import { dayMilliseconds } from './limits.ts';

const padded = (digits: number) =>
  Array.from({ length: 10 ** digits }, (_, number) => String(number).padStart(digits, '0'));
const [twoDigits, threeDigits] = [padded(2), padded(3)];

/** Only the server's own clock gives these times, so there is one entry for each day that it has data from. */
const dates = new Map<number, string>();

/** The same text as `toISOString`, which would take a tenth of the time of answering with a list. */
export function isoTime(milliseconds: number): string {
  const day = Math.floor(milliseconds / dayMilliseconds);
  let date = dates.get(day);
  if (date === undefined) {
    date = new Date(milliseconds).toISOString().slice(0, -'00:00:00.000Z'.length);
    dates.set(day, date);
  }
  const time = milliseconds - day * dayMilliseconds;
  const part = (unit: number) => twoDigits[Math.floor(time / unit) % 60];
  return `${date}${part(3_600_000)}:${part(60_000)}:${part(1000)}.${threeDigits[time % 1000]}Z`;
}

export const isoTimeOrNull = (time: number | null) => (time === null ? null : isoTime(time));
