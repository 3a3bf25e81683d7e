import { diffArrays } from 'diff';

const byteOrderMark = '\uFEFF';
const lineEnd = /\r\n?|\n/g;

/** What the editor shows of a file: no byte-order mark, and one kind of line end. */
export const editorText = (stored: string) => stored.replace(/^\uFEFF/, '').replace(lineEnd, '\n');

/** The editor's text as the file should hold it. Untouched lines keep their ends, and new ones take the commonest. */
export function storedText(original: string, edited: string): string {
  const mark = original.startsWith(byteOrderMark) ? byteOrderMark : '';
  const ends = original.match(lineEnd) ?? [];
  const kinds = [...Map.groupBy(ends, (end) => end)].sort(([, one], [, other]) => other.length - one.length);
  const usual = kinds[0]?.[0] ?? '\n';
  if (kinds.length < 2) return mark + edited.replaceAll('\n', usual);

  const lines = edited.split('\n');
  const kept: string[] = [];
  let position = 0;
  for (const { added, removed, value } of diffArrays(editorText(original).split('\n'), lines)) {
    for (const _line of value) {
      const end = added ? usual : (ends[position++] ?? usual);
      if (!removed) kept.push(end);
    }
  }
  let previous = '';
  const endAfter = (line: string, index: number) => {
    // A lone CR and then an empty line's LF would read back as one CRLF.
    previous = previous === '\r' && line === '' && kept[index] === '\n' ? '\r' : (kept[index] as string);
    return index < lines.length - 1 ? previous : '';
  };
  return mark + lines.map((line, index) => line + endAfter(line, index)).join('');
}
