import { Refusal } from '../../core/refusal.ts';
import { quote } from '../../core/text.ts';
import { isProse } from './fence.ts';

const ellipsis = String.raw`(?:\.{3}|\. \. \.|[…⋯⋮]|[。．・·]{3})`;
const opensWithEllipsis = new RegExp(String.raw`^[\s(\[{<（【*/#=-]*${ellipsis}`);
/** Dots that run into a name are spread syntax. */
const hasEllipsis = new RegExp(String.raw`${ellipsis}(?![\w$\[({.])`);
const bareEllipsis = new RegExp(String.raw`^[(\[{]?${ellipsis}(?:[)\]}]?$| )`);

/** A second net, for comments that leave the dots out. */
const saysUnchanged =
  /\b(?:unchanged|(?:rest|remainder) of (?:the )?(?:code|file|component|page|styles)|existing code|same as before|(?:remains?|stays?) the same|for brevity|sin cambios|resto d(?:el|o) c[oó]di(?:go|ce)|inalterado|invariato|reste du code|inchang|unverändert|ongewijzigd|bez zmian)|без изменений|остальной код|保持不变|其余代码|変更なし|以下省略|以下同じ|나머지 코드|기존 코드/i;

const codeComment = /(?:^|[\s{(;,>])(?:\/\/|\/\*|<!--)(.*)|^(?:#|--\s|\*\s)(.*)|\s#\s(.*)/;
const proseComment = /<!--(.*)/;

/** What closes a block or a tag, or a blank line: a comment before these describes no code. */
const nothingFollows = /^\r?\n[ \t]*(?:[\r\n)\]}]|<\/|$)|^$/;

/** Fewer lines than this are not worth a placeholder. */
const leastLinesLost = 2;

const linesOf = (text: string) => text.matchAll(/\S.*/g);

/** The lines of `text` that hold a comment in the shape of a placeholder. */
function* placeholders(path: string, text: string): Generator<{ line: string; isCertain: boolean; next: string }> {
  const prose = isProse(path);
  for (const { 0: whole, index } of linesOf(text)) {
    const line = whole.trimEnd();
    const found = (prose ? proseComment : codeComment).exec(line);
    const comment = found ? found.slice(1).join('') : !prose && bareEllipsis.test(line) ? line : '';
    const [words = ''] = comment.slice(0, 300).split(/\*\/|-->/, 1);
    const opens = opensWithEllipsis.test(words);
    if (!opens && !hasEllipsis.test(words) && !saysUnchanged.test(words)) continue;
    const following = text.slice(index + whole.length, index + whole.length + 400);
    const isCertain = opens || nothingFollows.test(following) || saysUnchanged.test(words);
    yield { line, isCertain, next: /\S.*/.exec(following)?.[0].trimEnd() ?? '' };
  }
}

/** A comment in any words that is the last thing in a file or a block, after a line of code. */
const closingComment =
  /^[ \t]*(\S.*[^{\s])\s*\n[ \t]*((?:\/\/|\{?\/\*|<!--|# ).*?)\r?$(?=\s*(?:[)\]}]|<\/|(?![\s\S])))/gm;

/** A long file of which only a copied part is left, ending in a new comment, was cut off whatever the comment says. */
function cutOffAt(before: string, after: string): string | undefined {
  if (before.length < 2000 || after.length > before.length / 2 || after.length > 20_000) return undefined;
  return after
    .matchAll(closingComment)
    .find(([, code = '', comment = '']) => before.includes(code) && !before.includes(comment))?.[2];
}

function elided(path: string, field: string, line: string): Refusal {
  return new Refusal(
    'change_refused',
    `In ${quote(path)}, ${field} is shorter than what it replaces and has ${quote(line)} in place of code, which would be lost: write that code out, or change only what differs with find and replace. To really delete it, leave the comment out.`,
  );
}

/** Refuses text that is shorter than what it replaces, and has a new comment standing in for the difference. */
export function refuseElision(path: string, field: 'content' | 'replace', before: string, after: string): void {
  const cutOff = isProse(path) ? undefined : cutOffAt(before, after);
  if (cutOff) throw elided(path, field, cutOff);
  const suspects = [...placeholders(path, after)];
  if (suspects.length === 0) return;
  const count = (text: string) => linesOf(text).reduce((sum) => sum + 1, 0);
  const [had, has] = [count(before), count(after)];
  const hasShrunk = (has < had && had - has + suspects.length >= leastLinesLost) || after.length < before.length / 2;
  if (!hasShrunk) return;

  const oldLines = new Set(linesOf(before).map(([line]) => line.trimEnd()));
  // A comment such as "Loading..." above new code is about that code.
  const elision = suspects.find(
    ({ line, isCertain, next }) => !oldLines.has(line) && (isCertain || oldLines.has(next)),
  );
  if (elision) throw elided(path, field, elision.line);
}
