import type { PointedElement } from '../use-editing.ts';

export type PreviewError = { message: string; path: string };

export type BridgeMessage =
  | { type: 'hello' | 'escape' }
  | { type: 'path'; path: string }
  | { type: 'error'; error: PreviewError }
  | { type: 'picked'; element: PointedElement };

/** One bounded line of well-formed text, whatever was sent. */
function line(value: unknown, length: number): string {
  if (typeof value !== 'string') return '';
  const start = value.slice(0, length).toWellFormed();
  return start.replace(/[\s\p{Cc}]+/gu, ' ').trim();
}

/** Put after the preview's origin, it cannot lead to another host. */
export const asPath = (value: unknown) => `/${line(value, 2000).replace(/^[/\\]+/, '')}`;

/** The app can send anything that the bridge can, so a message is a stranger's input. */
export function readMessage(data: unknown): BridgeMessage | undefined {
  const { setherion, type, path, message, tag, text, selector, classes }: Record<string, unknown> = Object(data);
  if (setherion !== true) return undefined;
  if (type === 'hello' || type === 'escape') return { type };
  if (type === 'path') return { type, path: asPath(path) };
  const page = line(asPath(path), 200);
  if (type === 'error') return { type, error: { message: line(message, 500) || 'Unknown error', path: page } };
  if (type !== 'picked' || !line(tag, 40)) return undefined;
  const described = { text: line(text, 200), selector: line(selector, 500), classes: line(classes, 500) };
  return { type, element: { tag: line(tag, 40), ...described, path: page } };
}
