import { blank, indentOf, placeOf, spanOfLine } from './lines.ts';

/** Short, because putting a run of accents in order is quadratic in its length. */
const pieces = /[\s\S]{1,256}/gu;
const unusualSpaces = new RegExp(`(?![\\t ])${blank}`, 'g');

export const withPlainLineEnds = (text: string) => text.replace(/\r\n?/g, '\n');

/** A text less what is easily miscopied: line ends, blanks around lines, and kinds of quote, space and accent. */
export function loosen(text: string): string {
  return withPlainLineEnds(text)
    .replace(pieces, (piece) => piece.normalize('NFD'))
    .replace(/[‘’‚‛]/g, "'")
    .replace(/[“”„‟]/g, '"')
    .replace(unusualSpaces, ' ')
    .replace(/^[ \t]+/, '')
    .replace(/\n[ \t]+/g, '\n')
    .replace(/[ \t](?<![ \t]{2})[ \t]*(?![^\n])/g, '');
}

/** A file's text in each form that is searched. A form is made when first needed, and once. */
export interface Searched {
  text: string;
  plain(): string;
  loose(): string;
}

export function searchedForms(text: string): Searched {
  const made: { plain?: string; loose?: string } = {};
  const plain = () => (made.plain ??= withPlainLineEnds(text));
  return { text, plain, loose: () => (made.loose ??= loosen(plain())) };
}

/** The index in `text` for one in its loosened form, or undefined if that is inside a character. */
export function originalIndex(text: string, loose: string, index: number): number | undefined {
  const { line, column } = placeOf(loose, index);
  const { start, end } = spanOfLine(text, line);
  let at = start + indentOf(text.slice(start, end)).length;
  let left = column;
  for (const [piece] of text.slice(at, end).matchAll(pieces)) {
    const { length } = piece.normalize('NFD');
    if (length <= left) {
      left -= length;
      at += piece.length;
      continue;
    }
    for (const character of piece) {
      if (left <= 0) break;
      left -= character.normalize('NFD').length;
      at += character.length;
    }
    break;
  }
  return left === 0 ? at : undefined;
}
