const formula = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/;
const numberOrDate = /^[\s$€£(.]*\d[\d\s.,:/()%$€£-]*(e[+-]?\d+|[ap]m)?$/i;
const plainInteger = /^(0|[1-9]\d{0,10})$/;
const constant = /^(true|false|#[a-z\d/]+[!?]|#n\/a)$/i;
const namedMonth = /^(\d{1,2}[ -])?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*([ ,-]+\d{1,4}){0,2}$/i;

/** Whether a spreadsheet would run this, or save it as something else. Marks count for nothing, so marking can be undone. */
function needsMark(text: string): boolean {
  const bare = text.replace(/^'+/, '');
  if (formula.test(bare)) return true;
  if (bare.length > 100 || plainInteger.test(bare)) return false;
  return numberOrDate.test(bare) || constant.test(bare) || (namedMonth.test(bare) && /\d/.test(bare));
}

/** A leading apostrophe keeps a cell as text. */
export const markAsText = (text: string) => (needsMark(text) ? `'${text}` : text);

export const unmark = (cell: string) => (cell.startsWith("'") && needsMark(cell) ? cell.slice(1) : cell);
