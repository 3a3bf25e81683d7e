import { isUtf8 } from 'node:buffer';

/** Letters whose accent is part of their shape, which Unicode therefore does not split off. */
const plainLetters: Record<string, string> = {
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ħ: 'h',
  ı: 'i',
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ς: 'σ',
};

/** The form in which texts are compared when case and accents do not matter. */
export function fold(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, '')
    .replace(/[øłđħıßæœς]/g, (letter) => plainLetters[letter] ?? letter);
}

/** Length in code points, which is what every limit and offset counts. */
export function countCharacters(text: string): number {
  let pairs = 0;
  for (const _ of text.matchAll(/[\u{10000}-\u{10ffff}]/gu)) pairs++;
  return text.length - pairs;
}

export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  const characters = [...text.slice(0, 2 * length + 1)];
  return characters.length <= length ? text : `${characters.slice(0, length - 1).join('')}…`;
}

/** Someone's text, as it appears inside one of our sentences. */
export function quote(text: string): string {
  return JSON.stringify(clip(text, 120));
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`;
}

/** "a, b and c". */
export const listed = (words: Iterable<string>) => new Intl.ListFormat('en-GB').format(words);

export function lineAt(text: string, index: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at !== -1 && at < index; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

/** A file's text with its byte-order mark and line ends intact, or undefined if it is binary. */
export function textOf(content: Uint8Array): string | undefined {
  const buffer = Buffer.from(content.buffer, content.byteOffset, content.byteLength);
  return isUtf8(buffer) && !buffer.includes(0) ? buffer.toString() : undefined;
}

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
