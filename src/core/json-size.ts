import { limits } from './limits.ts';
import { Refusal } from './refusal.ts';

const marks = { quote: 0x22, backslash: 0x5c, openList: 0x5b, closeList: 0x5d, openObject: 0x7b, closeObject: 0x7d };

function endOfText(json: Uint8Array, start: number): number {
  for (let end = json.indexOf(marks.quote, start + 1); end !== -1; end = json.indexOf(marks.quote, end + 1)) {
    let before = end - 1;
    while (json[before] === marks.backslash) before--;
    if ((end - before) % 2 === 1) return end;
  }
  return json.length;
}

/** Visits each bracket outside texts, with the level of the list or object that it opens or closes. */
function visitBrackets(json: Uint8Array, visit: (opens: boolean, level: number, at: number) => void): void {
  for (let at = 0, level = 0; at < json.length; at++) {
    const byte = json[at];
    if (byte === marks.quote) at = endOfText(json, at);
    else if (byte === marks.openList || byte === marks.openObject) visit(true, ++level, at);
    else if (byte === marks.closeList || byte === marks.closeObject) visit(false, level--, at);
  }
}

/** Asked before parsing, which would hold up the server for seconds and take many times the request's memory. */
export function whyTooIntricate(json: Uint8Array, what = 'The request'): Refusal | undefined {
  const { levels, listsAndObjects } = limits.json;
  let [deepest, opened] = [0, 0];
  visitBrackets(json, (opens, level) => {
    if (opens) opened++;
    if (level > deepest) deepest = level;
  });
  if (deepest > levels) {
    return new Refusal('invalid_input', `${what} is nested over ${levels} levels deep: make it flatter.`);
  }
  if (opened <= listsAndObjects) return undefined;
  const most = listsAndObjects.toLocaleString('en');
  return new Refusal('too_large', `${what} has over ${most} lists and objects: send it in smaller parts.`);
}

export function refuseIntricateJson(json: Uint8Array, what?: string): void {
  const refusal = whyTooIntricate(json, what);
  if (refusal) throw refusal;
}

/** The same JSON, with a 0 for every list and object below `levels`. */
export function outlineOfJson(json: Uint8Array, levels: number): Uint8Array {
  const outline = Buffer.from(json);
  let start = 0;
  visitBrackets(json, (opens, level, at) => {
    if (level !== levels + 1) return;
    if (opens) start = at;
    else outline.fill(0x20, start, at)[at] = 0x30;
  });
  return outline;
}
