import { Refusal } from '../../core/refusal.ts';
import { listed, quote } from '../../core/text.ts';
import { refuseElision } from './elision.ts';
import { lineEndNear, lineEnds } from './lines.ts';
import { locate, mostMatchesListed, type Splice } from './locate.ts';
import { type Searched, searchedForms } from './loose.ts';
import { nearestLines } from './nearest.ts';

const withoutMark = (text: string) => text.replace(/^\uFEFF/, '');

/** Replaces the one place in a file's text that matches `find`, and leaves every other byte as it is. */
export function replaceOnce(path: string, file: string, givenFind: string, givenReplacement: string): string {
  const refuse = (why: string) => new Refusal('change_refused', `In ${quote(path)}, ${why}`);
  const [text, find] = [withoutMark(file), withoutMark(givenFind)];
  const replacement = find === givenFind ? givenReplacement : withoutMark(givenReplacement);
  if (find === '') throw refuse('find is empty: give the text to replace, or send content to write the whole file.');

  const forms = searchedForms(text);
  const { lineNumbers, splice } = locate(forms, find, replacement);
  if (lineNumbers.length > 1) {
    const lines = new Set(lineNumbers.map((line, index) => (index < mostMatchesListed ? String(line) : 'more')));
    const where = lines.size === 1 ? 'line' : 'lines';
    throw refuse(`find matches more than once, on ${where} ${listed(lines)}: add the text around the one you mean.`);
  }
  if (!splice) throw refuse(explainMiss(forms, find, replacement));

  if (isAppliedAlready(text, splice, replacement)) {
    throw refuse(`the replacement is there already, on line ${lineNumbers[0]}: leave this change out.`);
  }

  refuseElision(path, 'replace', text.slice(splice.start, splice.end), replacement);
  const mark = file.slice(0, file.length - text.length);
  return mark + text.slice(0, splice.start) + textFor(text, splice, find, replacement) + text.slice(splice.end);
}

/** A replacement that contains `find` still matches when it is sent again, and would turn `a = 10` into `a = 100`. */
function isAppliedAlready(text: string, { start, end }: Splice, replacement: string): boolean {
  const plain = (part: string) => part.replaceAll('\r', '');
  const [matched, wanted] = [plain(text.slice(start, end)), plain(replacement)];
  const lead = wanted.indexOf(matched);
  if (lead === -1 || wanted.trim() === matched.trim()) return false;
  const reach = 2 * wanted.length;
  return (
    plain(text.slice(Math.max(0, start - reach), start)).endsWith(wanted.slice(0, lead)) &&
    plain(text.slice(start, start + reach)).startsWith(wanted.slice(lead))
  );
}

function explainMiss(forms: Searched, find: string, replacement: string): string {
  const present = replacement.trim() ? locate(forms, replacement, '').lineNumbers : [];
  const advice =
    present.length === 1
      ? `find matches nothing, and the replacement is there already, on line ${present[0]}: leave this change out if it is done, or copy find exactly.`
      : 'find matches nothing: copy the text exactly as the file has it.';
  const nearest = nearestLines(forms, find);
  return nearest ? `${advice} The nearest lines are:\n${nearest}` : advice;
}

/** The new lines with the file's line ends. Lines that were sent only as context stay as the file has them. */
function textFor(text: string, { start, end, lines }: Splice, find: string, replacement: string): string {
  const matched = text.slice(start, end);
  const [real, ends] = [matched.split(lineEnds), matched.match(lineEnds) ?? []];
  const [sought, sent] = [find.split(lineEnds), replacement.split(/\r?\n/)];
  const usualEnd = ends.at(-1) ?? lineEndNear(text, start) ?? (replacement.includes('\r\n') ? '\r\n' : '\n');

  const shared = real.length === sought.length ? Math.min(sought.length, sent.length) - 1 : 0;
  let [head, tail] = [0, 0];
  while (head < shared && sought[head] === sent[head]) head++;
  while (head + tail < shared && sought.at(-1 - tail) === sent.at(-1 - tail)) tail++;

  return lines
    .map((line, index) => {
      const isTail = index >= lines.length - tail;
      const realIndex = isTail ? index + real.length - lines.length : index;
      const content = isTail || index < head ? real[realIndex] : line;
      return index === lines.length - 1 ? content : content + (ends[realIndex] ?? usualEnd);
    })
    .join('');
}
