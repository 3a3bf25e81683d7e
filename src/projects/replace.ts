import { Refusal } from '../core/refusal.ts';
import { lineAt, quote } from '../core/text.ts';

/** Replaces the one place in a file's text that matches `find`. */
export function replaceOnce(path: string, text: string, find: string, replacement: string): string {
  const refuse = (why: string) => new Refusal('change_refused', `In ${quote(path)}, ${why}.`);
  if (find === '') throw refuse('find is empty: give the text to replace, or send content to write the whole file');

  const start = text.indexOf(find);
  if (start === -1) throw refuse('find matches nothing: read the file, and copy the text exactly');
  const second = text.indexOf(find, start + 1);
  if (second !== -1) {
    throw refuse(
      `find matches more than once, on lines ${lineAt(text, start)} and ${lineAt(text, second)}: add the text around the one you mean`,
    );
  }
  return text.slice(0, start) + replacement + text.slice(start + find.length);
}
