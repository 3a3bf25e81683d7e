import type { AppHandler, Fault } from './types.ts';

const member = String.raw`\b(?:window|globalThis|self)(?:\.[\w$]+|\[["'][^"']+["']\])`;

/** Whether a fault is the use of a global that a script would have set, as in `window.google.maps`. */
export async function readsWindowMember({ message, frames: [frame] }: Fault, origin: string, handle: AppHandler) {
  if (new RegExp(`${member}(' as it is undefined| is not a (function|constructor))`).test(message)) return true;
  if (!frame || !message.includes('Cannot read properties of undefined')) return false;
  // That message does not say what was undefined. The code before the place does.
  const source = await (await handle(new Request(`${origin}/${frame.path}`))).text();
  const before = source.split('\n')[frame.line - 1]?.slice(Math.max(0, frame.column - 200), frame.column - 1) ?? '';
  if (new RegExp(`${member}\\.?$`).test(before)) return true;
  const alias = /(?<![\w$.])(\w+)\.?$/.exec(before)?.[1];
  return alias !== undefined && new RegExp(`\\b${alias} ?= ?${member} *[,;\\n]`).test(source);
}
