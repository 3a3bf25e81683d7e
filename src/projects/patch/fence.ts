/** Files in which a fence, a `#` and an ellipsis are ordinary text. */
export const isProse = (path: string) => /\.(md|mdx|markdown|txt|rst)$/i.test(path);

/** Takes off a Markdown fence around a source file's whole content, and the file's name above it. */
export function withoutFence(path: string, content: string): string {
  if (isProse(path)) return content;
  const text = content.trim();
  const opening = /^(?:[#*` ]{0,8}([^\s*`]{1,240}?)[*`: ]{0,8}[\r\n]{1,4})?(`{3,9}|~{3,9})[^\r\n`]{0,400}\r?\n/.exec(
    text,
  );
  if (!opening) return content;
  const [{ length }, name, fence = ''] = opening;
  if (name !== undefined && !`/${path}`.endsWith(`/${name}`)) return content;
  const lastLine = text.lastIndexOf('\n') + 1;
  const closing = text.slice(lastLine).trim();
  if (closing.startsWith(fence) && !/[^`~]/.test(closing)) return text.slice(length, lastLine);
  return text.endsWith(fence) ? text.slice(length, -fence.length) : content;
}
