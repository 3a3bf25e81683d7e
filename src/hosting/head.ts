import { type DefaultTreeAdapterTypes, defaultTreeAdapter, parse } from 'parse5';

/** What a page says about itself. */
export interface Head {
  title: string;
  /** A link comes once for each word of its `rel`. */
  links: { rel: string; href: string }[];
  metas: Map<string, string>;
}

const mostElements = 2000;
const mostCharacters = 2_000_000;
const headIsOver = new Error('The head is over.');

/** Stops at the body, because this runs on the server's thread and deep nesting takes the parser quadratic time. */
function headElements(html: string) {
  const elements: DefaultTreeAdapterTypes.Element[] = [];
  const createElement: typeof defaultTreeAdapter.createElement = (tagName, ...rest) => {
    if (tagName === 'body' || elements.length === mostElements) throw headIsOver;
    const element = defaultTreeAdapter.createElement(tagName, ...rest);
    elements.push(element);
    return element;
  };
  try {
    parse(html.slice(0, mostCharacters).trimStart(), { treeAdapter: { ...defaultTreeAdapter, createElement } });
  } catch (error) {
    if (error !== headIsOver) throw error;
  }
  return elements;
}

export function readHead(html: string): Head {
  const head: Head = { title: '', links: [], metas: new Map() };
  for (const { tagName, attrs, childNodes } of headElements(html)) {
    const attribute = (wanted: string) => attrs.find(({ name }) => name === wanted)?.value.trim() ?? '';
    const [text] = childNodes;
    if (tagName === 'title' && text && 'value' in text) head.title ||= text.value;
    if (tagName === 'meta') head.metas.set(attribute('name').toLowerCase(), attribute('content'));
    if (tagName !== 'link') continue;
    for (const rel of attribute('rel').toLowerCase().split(/\s+/, 8)) head.links.push({ rel, href: attribute('href') });
  }
  return head;
}

/** The doctype, the opening tags and the character set, which all have to stay first. */
const opening =
  /^(?:\s+|<!--.*?-->|<\?xml[^>]*>|<!doctype[^>]*>|<(?:html|head)(?:\s(?:"[^"]*"|'[^']*'|[^>"'])*)?>|<meta\s+charset[^>]*>)*/is;

/** Where added tags go, and whether the text opens as a whole document does. */
export function headStartOf(html: string): { at: number; isDocument: boolean } {
  const [start = ''] = opening.exec(html.slice(0, 64_000)) ?? [];
  return { at: start.length, isDocument: /<(!doctype|html|head)/i.test(start) };
}
