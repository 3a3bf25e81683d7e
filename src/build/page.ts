import { parse as parseJson } from 'jsonc-parser';
import MagicString from 'magic-string';
import { type DefaultTreeAdapterTypes, parse } from 'parse5';
import { sha256 } from '../core/tree.ts';
import { createCache } from './cache.ts';
import { type BuildContext, outputOf, type ProjectFile } from './context.ts';
import { fillInEnv } from './env.ts';
import { locator } from './problems.ts';
import { isExternal } from './resolve.ts';
import { scanClasses } from './styles/classes.ts';

export interface Span {
  start: number;
  end: number;
}

/** Something in a page that the build replaces: a whole script tag, an attribute, or a style's text. */
export interface PagePart extends Span {
  kind:
    | 'module'
    | 'inline-module'
    | 'stylesheet'
    | 'inline-style'
    | 'style-attribute'
    | 'classic-script'
    | 'media'
    | 'link'
    | 'base';
  /** An address, or the code of an inline part. */
  value: string;
  attribute?: string;
  line: number;
}

export interface Page extends ParsedPage {
  path: string;
  /** The file from which relative addresses start: the page itself, unless it has a `<base>`. */
  base: string;
}

interface ParsedPage {
  html: string;
  isUtf8: boolean;
  /** Lines that hold a value of .env, about which a problem must quote nothing. */
  envLines: { name: string; first: number; last: number }[];
  importMap?: Record<string, string>;
  /** What may name files besides the parts, as JavaScript: classic scripts, handlers and data attributes. */
  code: string[];
  parts: PagePart[];
  /** Where added tags go: the end of the head. */
  headEnd: number;
  classes: string[];
  /** Globals that the page may define: the ids of its elements, and the words of its inline classic scripts. */
  names: Set<string>;
  /** It loads scripts that the build does not read, which may define any global. */
  loadsScripts: boolean;
}

type Element = DefaultTreeAdapterTypes.Element;

const pages = createCache<ParsedPage>(16);

const mediaAttributes = new Map([
  ['img', ['src', 'srcset']],
  ['source', ['src', 'srcset']],
  ['video', ['src', 'poster']],
  ['audio', ['src']],
  ['track', ['src']],
  ['image', ['href']],
  ['use', ['href']],
  ['input', ['src']],
]);

const linkAttributes = new Map([
  ['a', 'href'],
  ['area', 'href'],
  ['form', 'action'],
  ['iframe', 'src'],
  ['embed', 'src'],
  ['object', 'data'],
]);

export async function readPage(context: BuildContext, file: ProjectFile): Promise<Page> {
  const parsed = await pages(`${file.hash} ${sha256(JSON.stringify(context.env))}`, async () => {
    const source = await context.text(file);
    const { html, filled } = fillInEnv(source, context.env);
    const elements = [...elementsOf(parse(html, { sourceCodeLocationInfo: true, scriptingEnabled: false }))];
    const parts = elements.flatMap(partsOf);
    const locate = locator(html);
    const envLines = filled.flatMap(({ name, start, end }) =>
      parts
        .filter((part) => part.start < end && start < part.end)
        .map((part) => ({ name, first: part.line, last: locate(part.end).line })),
    );
    return {
      html,
      isUtf8:
        !/[\0\uFFFD]/.test(source) ||
        ['', '\uFEFF'].some((mark) => !source.includes('\0') && outputOf(mark + source).hash === file.hash),
      envLines,
      parts,
      headEnd: headEndOf(elements) ?? html.length,
      classes: scanClasses(html, 'html'),
      importMap: importMapOf(elements),
      code: elements.flatMap(codeOf),
      ...globalsOf(elements),
    };
  });
  return { ...parsed, path: file.path, base: file.path };
}

function textOf({ childNodes: [text] }: Element): string {
  return text && 'value' in text ? text.value : '';
}

function importMapOf(elements: Element[]): Page['importMap'] {
  const map = elements.find((element) => element.tagName === 'script' && attributeOf(element, 'type') === 'importmap');
  const entries = Object.entries<unknown>((map && parseJson(textOf(map))?.imports) ?? {});
  return map && Object.fromEntries(entries.map(([name, address]) => [name, String(address)]));
}

function codeOf(element: Element): string[] {
  const code = element.attrs.flatMap(({ name, value }) => {
    if (name.startsWith('on')) return value;
    const isRefresh = name === 'content' && attributeOf(element, 'http-equiv')?.toLowerCase() === 'refresh';
    const address = isRefresh ? value.replace(/^.*?url\s*=\s*/i, '') : value;
    return (isRefresh || name.startsWith('data-')) && address.includes('.') ? `_=${JSON.stringify(address)}` : [];
  });
  const type = attributeOf(element, 'type')?.toLowerCase() ?? '';
  if (element.tagName !== 'script' || type === 'module') return code;
  return [...code, (/json|importmap/.test(type) ? '_=' : '') + textOf(element)];
}

function attributeOf({ attrs }: Element, name: string): string | undefined {
  return attrs.find((attribute) => attribute.name === name)?.value.trim();
}

function globalsOf(elements: Element[]): Pick<Page, 'names' | 'loadsScripts'> {
  const names = new Set(elements.flatMap((element) => attributeOf(element, 'id') ?? []));
  let loadsScripts = false;
  for (const script of elements.filter(({ tagName }) => tagName === 'script')) {
    const [type = '', src] = [attributeOf(script, 'type')?.toLowerCase(), attributeOf(script, 'src')];
    if (type === 'module') loadsScripts ||= src !== undefined && isExternal(src);
    if (!/^$|(java|ecma)script$/.test(type)) continue;
    const code = textOf(script);
    loadsScripts ||= src !== undefined || /createElement|document\.write/.test(code);
    for (const [word] of code.matchAll(/[\p{ID_Continue}$]+/gu)) names.add(word);
  }
  return { names, loadsScripts };
}

function* elementsOf(parent: DefaultTreeAdapterTypes.ParentNode): Generator<Element> {
  for (const node of parent.childNodes) {
    if (!('tagName' in node)) continue;
    yield node;
    yield* elementsOf('content' in node ? node.content : node);
  }
}

function headEndOf(elements: Element[]): number | undefined {
  const [head, body] = ['head', 'body'].map((name) => elements.find(({ tagName }) => tagName === name));
  return (
    head?.sourceCodeLocation?.endTag?.startOffset ??
    head?.childNodes.at(-1)?.sourceCodeLocation?.endOffset ??
    (body?.sourceCodeLocation ?? body?.childNodes[0]?.sourceCodeLocation)?.startOffset
  );
}

function partsOf(element: Element): PagePart[] {
  const { tagName, childNodes, sourceCodeLocation: location } = element;
  if (!location) return [];
  const valueOfAttribute = (name: string) => attributeOf(element, name);
  const part = (kind: PagePart['kind'], value: string, at: NonNullable<Element['sourceCodeLocation']>) => ({
    kind,
    value,
    line: at.startLine,
    start: at.startOffset,
    end: at.endOffset,
  });
  const fromAttribute = (kind: PagePart['kind'], attribute: string): PagePart[] => {
    const value = valueOfAttribute(attribute) ?? '';
    const at = location.attrs?.[attribute];
    return at && (kind === 'base' || !isExternal(value)) ? [{ ...part(kind, value, at), attribute }] : [];
  };
  const code = textOf(element);
  const codeAt = childNodes[0]?.sourceCodeLocation ?? location;

  if (tagName === 'script') {
    if (valueOfAttribute('type')?.toLowerCase() !== 'module') return fromAttribute('classic-script', 'src');
    const src = valueOfAttribute('src');
    if (src === undefined) return [{ ...part('inline-module', code, location), line: codeAt.startLine }];
    return isExternal(src) ? [] : [part('module', src, location)];
  }
  if (tagName === 'style') return /url\(|@(import|apply|theme)/i.test(code) ? [part('inline-style', code, codeAt)] : [];
  if (tagName === 'base') return fromAttribute('base', 'href');
  if (tagName === 'link') {
    const rel = valueOfAttribute('rel') ?? '';
    if (/stylesheet/i.test(rel)) return fromAttribute('stylesheet', 'href');
    const isForMedia = /icon|manifest/i.test(rel) || /^(font|image)$/.test(valueOfAttribute('as') ?? '');
    return isForMedia || /alternate/i.test(rel) ? fromAttribute(isForMedia ? 'media' : 'link', 'href') : [];
  }
  if (tagName === 'meta') {
    const name = valueOfAttribute('property') ?? valueOfAttribute('name') ?? '';
    return /^(og|twitter):image$/.test(name) ? fromAttribute('media', 'content') : [];
  }
  const [style, styleAt] = [valueOfAttribute('style'), location.attrs?.style];
  return [
    ...(styleAt && style?.includes('url(') ? [{ ...part('style-attribute', style, styleAt), attribute: 'style' }] : []),
    ...(mediaAttributes.get(tagName) ?? []).flatMap((attribute) => fromAttribute('media', attribute)),
    ...fromAttribute('link', linkAttributes.get(tagName) ?? ''),
  ];
}

export function attributeText(name: string, value: string): string {
  return `${name}="${value.replaceAll('&', '&amp;').replaceAll('"', '&quot;')}"`;
}

/** The page as it was written, but for the given parts and the tags added to its head. */
export function writePage(page: Page, replacements: Map<PagePart, string>, headTags: string[]): string {
  const html = new MagicString(page.html);
  for (const [{ start, end }, text] of replacements) html.update(start, end, text);
  return html.appendLeft(page.headEnd, headTags.join('')).toString();
}
