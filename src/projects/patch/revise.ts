import { Refusal } from '../../core/refusal.ts';
import { quote, textOf } from '../../core/text.ts';
import { refuseElision } from './elision.ts';
import { replaceOnce } from './replace.ts';

/** A change to the text of a file that exists. */
export type TextChange = { path: string; before: Uint8Array } & (
  | { content: string }
  | { find: string; replace: string }
);

/** The file's new content. */
export function revise(change: TextChange): Uint8Array {
  const { path } = change;
  const before = textOf(change.before);
  if ('content' in change) {
    if (before) refuseElision(path, 'content', before, change.content);
    return Buffer.from(change.content);
  }
  if (before !== undefined) return Buffer.from(replaceOnce(path, before, change.find, change.replace));
  throw new Refusal(
    'change_refused',
    `${quote(path)} is not UTF-8 text, so find cannot apply: send its whole content.`,
  );
}
