/** Positions in a text whose lines end in LF, CRLF or CR. Nothing here splits it, since it may hold millions. */

export interface Span {
  start: number;
  end: number;
}

export const lineEnds = /\r\n?|\n/g;

/** Spaces of every width, breaking or not, and tabs. */
export const blank = '[\\t \\u00a0\\u2000-\\u200a\\u202f\\u205f\\u3000]';
const leadingBlanks = new RegExp(`^${blank}*`);

export const indentOf = (line: string) => leadingBlanks.exec(line)?.[0] ?? '';

const endsLine = (text: string, at: number) => {
  const code = text.charCodeAt(at);
  return code === 10 || (code === 13 && text.charCodeAt(at + 1) !== 10);
};

/** The line that holds `index`, counted from 0, and how far into it `index` is. */
export function placeOf(text: string, index: number): { line: number; column: number } {
  let line = 0;
  let start = 0;
  for (let at = 0; at < index; at++) {
    if (!endsLine(text, at)) continue;
    line++;
    start = at + 1;
  }
  return { line, column: index - start };
}

/** Where a line is, less its line end. A line past the last is empty, at the end of the text. */
export function spanOfLine(text: string, line: number): Span {
  let start = 0;
  for (let passed = 0; passed < line && start < text.length; start++) if (endsLine(text, start)) passed++;
  const length = text.slice(start).search(lineEnds);
  return { start, end: length === -1 ? text.length : start + length };
}

/** The line end that follows `index`, or on the last line the one before it. */
export function lineEndNear(text: string, index: number): string | undefined {
  const previous = Math.max(text.lastIndexOf('\n', index), text.lastIndexOf('\r', index));
  return (
    /\r\n?|\n/.exec(text.slice(index))?.[0] ??
    text
      .slice(Math.max(previous - 1, 0), index)
      .match(lineEnds)
      ?.at(-1)
  );
}
