/**
 * Every index at which `needle` starts, overlapping ones too, by Knuth, Morris and Pratt.
 * `indexOf` alone takes the product of both lengths when a long needle nearly matches a repetitive text.
 */
export function* occurrences(text: string, needle: string): Generator<number, undefined> {
  if (needle === '' || needle.length > text.length) return;
  const borders = new Uint32Array(needle.length);
  function extend(matched: number, code: number): number {
    let length = matched;
    while (length > 0 && needle.charCodeAt(length) !== code) length = borders[length - 1] ?? 0;
    return needle.charCodeAt(length) === code ? length + 1 : 0;
  }
  for (let at = 1; at < needle.length; at++) borders[at] = extend(borders[at - 1] ?? 0, needle.charCodeAt(at));

  const opening = needle.slice(0, 16);
  for (let at = 0, matched = 0; at < text.length; at++) {
    if (matched === 0) at = text.indexOf(opening, at);
    if (at === -1) return;
    matched = extend(matched, text.charCodeAt(at));
    if (matched < needle.length) continue;
    yield at + 1 - matched;
    matched = borders[matched - 1] ?? 0;
  }
}
