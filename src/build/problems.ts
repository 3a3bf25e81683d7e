import { describeProblem, type Problem } from '../core/problem.ts';

/** A problem without its path, so that it can be cached by content. */
export type Fault = Omit<Problem, 'path'>;

export type Place = Omit<Problem, 'message'>;

const mostProblems = 20;
const longestMessage = 400;

/** Sorted, because files are compiled side by side and finish in any order. */
export function listProblems(problems: Problem[]): Problem[] {
  return [...new Map(problems.map((problem) => [describeProblem(problem), problem])).values()]
    .sort((a, b) => compare(a.path, b.path) || a.line - b.line || compare(a.message, b.message))
    .slice(0, mostProblems)
    .map(({ path, line, message }) => ({ path, line, message: shorten(message) }));
}

/** Cuts from the middle, where the app's own text is quoted, so that the next step survives. */
function shorten(message: string): string {
  if (message.length <= longestMessage) return message;
  return `${message.slice(0, longestMessage / 2 - 1)}…${message.slice(-longestMessage / 2)}`.toWellFormed();
}

function compare(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

export function syntaxFault(line: number, cause: string): Fault {
  return { line, message: `Syntax error: ${cause.replace(/\.$/, '')}. Correct the code at or just before this line.` };
}

/** A parser's error also points back at what was opened or declared earlier. The last place is where it went wrong. */
export function foundAt(labels: { start: number }[]): number {
  return Math.max(0, ...labels.map(({ start }) => start));
}

/** Turns offsets in a text into a line, counted from 1, and a column, counted from 0. */
export function locator(text: string): (offset: number) => { line: number; column: number } {
  const starts = [0, ...Array.from(text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)];
  return (offset) => {
    const index = starts.findLastIndex((start) => start <= offset);
    return { line: index + 1, column: offset - (starts[index] ?? 0) };
  };
}

export const notUtf8 = 'This file is not saved as UTF-8, so its text would be garbled. Save it again as UTF-8.';
