import { type IndentPair, reindent } from './indent.ts';
import { indentOf, lineEnds, placeOf, type Span, spanOfLine } from './lines.ts';
import { loosen, originalIndex, type Searched, withPlainLineEnds } from './loose.ts';
import { occurrences } from './occurrences.ts';

/** A part of the original text, and the lines that take its place. */
export interface Splice extends Span {
  lines: string[];
}

export interface Located {
  /** The lines on which the first few matches start, counted from 1. */
  lineNumbers: number[];
  /** Present when there is exactly one match. */
  splice?: Splice;
}

export const mostMatchesListed = 5;

/** An accent that is stored after its letter, or the rest of a Korean syllable. */
const continuesLetter = /[\u0300-\u036f\u1160-\u11ff\u3099\u309a]/;

function matchesIn(text: string, needle: string, fits = (_start: number, _end: number) => true): number[] {
  const isWhole = (at: number) =>
    !continuesLetter.test(text.charAt(at + needle.length)) && fits(at, at + needle.length);
  return [
    ...occurrences(text, needle)
      .filter(isWhole)
      .take(mostMatchesListed + 1),
  ];
}

const lineNumbersOf = (text: string, indexes: number[]) => indexes.map((index) => placeOf(text, index).line + 1);

/** Looks for `find` as it is, then with any line ends, then loosely. The first way that matches at all decides. */
export function locate(forms: Searched, find: string, replacement: string): Located {
  const { text } = forms;
  const lines = replacement.split(/\r?\n/);
  function located(searched: string, needle: string, original: (index: number) => number): Located | undefined {
    const matches = matchesIn(searched, needle);
    const [at] = matches;
    if (at === undefined) return undefined;
    const splice = matches.length === 1 ? { start: original(at), end: original(at + needle.length), lines } : undefined;
    return { lineNumbers: lineNumbersOf(searched, matches), splice };
  }

  // A find that starts with LF takes the CR before it along.
  const exact = located(text, find, (at) => (text[at - 1] === '\r' && text[at] === '\n' ? at - 1 : at));
  if (exact) return exact;
  const plain = forms.plain();
  const withAnyLineEnds = located(plain, withPlainLineEnds(find), (at) => {
    const { line, column } = placeOf(plain, at);
    return spanOfLine(text, line).start + column;
  });
  return withAnyLineEnds ?? locateLoosely(forms, find, lines);
}

function locateLoosely(forms: Searched, find: string, lines: string[]): Located {
  const { text } = forms;
  const needle = loosen(find);
  if (needle.trim() === '') return { lineNumbers: [] };
  const lacksLastLineEnd = !/[\r\n]/.test(text.slice(-1));
  const loose = forms.loose() + (lacksLastLineEnd ? '\n' : '');
  // Blanks at the edge of find still keep it from matching inside a word.
  const [opensWithBlank, closesWithBlank] = [/^\s/.test(find), /\s/.test(find.slice(-1))];
  const isGap = (...indexes: number[]) => indexes.some((at) => /\s/.test(loose[at] ?? '\n'));
  const matches = matchesIn(
    loose,
    needle,
    (start, end) => (!opensWithBlank || isGap(start - 1, start)) && (!closesWithBlank || isGap(end - 1, end)),
  );
  const [at] = matches;
  if (at === undefined || matches.length > 1) return { lineNumbers: lineNumbersOf(loose, matches) };

  const start = needle.startsWith('\n')
    ? spanOfLine(text, placeOf(loose, at).line).end
    : originalIndex(text, loose, at);
  const after = at + needle.length;
  const end = needle.endsWith('\n')
    ? spanOfLine(text, placeOf(loose, after).line).start
    : originalIndex(text, loose, after);
  if (start === undefined || end === undefined) return { lineNumbers: [] };
  const splice = fitToFile(text, { start, end, lines }, find.split(lineEnds));
  if (splice && lacksLastLineEnd && after === loose.length && splice.lines.at(-1) === '') splice.lines.pop();
  return { lineNumbers: splice ? lineNumbersOf(loose, matches) : [], splice };
}

/** Settles the blanks that a loose match passed over: those at its two edges, and each line's indent. */
function fitToFile(text: string, match: Splice, findLines: string[]): Splice | undefined {
  const [firstGiven = '', lastGiven = ''] = [findLines[0], findLines.at(-1)];
  const lead = indentOf(firstGiven);
  const tail = lastGiven.slice(lastGiven.trimEnd().length);
  const lines = [...match.lines];
  let { start, end } = match;

  const lastLine = lines.pop() ?? '';
  lines.push(lastLine.endsWith(tail) ? lastLine.slice(0, lastLine.length - tail.length) : lastLine);
  if (!lastLine.endsWith(tail)) end += indentOf(text.slice(end, end + tail.length)).length;

  const before = text.slice(start - placeOf(text, start).column, start);
  const realLines = (before + text.slice(start, end)).split(lineEnds);
  const pairs = findLines.flatMap((line, index): IndentPair[] =>
    index > 0 && line.trim() ? [[indentOf(line), indentOf(realLines[index] ?? '')]] : [],
  );
  const hasTabs = /^\t/m.test(text);
  const startsLine = before.trim() === '' && firstGiven.trim() !== '';
  if (startsLine && (lead || findLines.length > 1)) {
    const moved = reindent(lines, [[lead, before], ...pairs], hasTabs);
    if (moved) return { start: start - before.length, end, lines: moved };
    if (lead) return undefined;
  }

  // Find starts inside its first line, whose indent therefore stays.
  const [firstLine = '', ...rest] = lines;
  const moved = reindent(rest, pairs, hasTabs);
  if (!firstLine.startsWith(lead)) start -= Math.min(lead.length, before.length - before.trimEnd().length);
  return moved && { start, end, lines: [firstLine.slice(firstLine.startsWith(lead) ? lead.length : 0), ...moved] };
}
