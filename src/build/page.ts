import MagicString from 'magic-string';
import { type DefaultTreeAdapterTypes, parse } from 'parse5';
import { createCache } from './cache.ts';
import type { BuildContext, ProjectFile } from './context.ts';
import { isExternal } from './resolve.ts';
import { scanClasses } from './styles/classes.ts';

export interface Span {
  start: number;
  end: number;
}

/** Something in index.html that the build replaces: a whole script tag, an attribute, or a style's text. */
export interface PagePart extends Span {
  kind: 'module' | 'inline-module' | 'stylesheet' | 'inline-style' | 'style-attribute' | 'classic-script' | 'media';
  /** An address, or the code of an inline part. */
  value: string;
  attribute?: string;
  line: number;
}

export interface Page {
  html: string;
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

const pages = createCache<Page>(4);

const mediaAttributes = new Map([
  ['img', ['src', 'srcset']],
  ['source', ['src', 'srcset']],
  ['video', ['src', 'poster']],
  ['audio', ['src']],
  ['track', ['src']],
  ['image', ['href']],
  ['use', ['href']],
]);

export function readPage(context: BuildContext, file: ProjectFile): Promise<Page> {
  return pages(file.hash, async () => {
    const html = await context.text(file);
    const elements = [...elementsOf(parse(html, { sourceCodeLocationInfo: true, scriptingEnabled: false }))];
    const parts = elements.flatMap(partsOf);
    const headEnd = headEndOf(elements) ?? html.length;
    return { html, parts, headEnd, classes: scanClasses(html, 'html'), ...globalsOf(elements) };
  });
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
    const [text] = script.childNodes;
    const code = text && 'value' in text ? text.value : '';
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
    return at && !isExternal(value) ? [{ ...part(kind, value, at), attribute }] : [];
  };
  const [text] = childNodes;
  const code = text && 'value' in text ? text.value : '';
  const codeAt = text?.sourceCodeLocation ?? location;

  if (tagName === 'script') {
    if (valueOfAttribute('type')?.toLowerCase() !== 'module') return fromAttribute('classic-script', 'src');
    const src = valueOfAttribute('src');
    if (src === undefined) return [{ ...part('inline-module', code, location), line: codeAt.startLine }];
    return isExternal(src) ? [] : [part('module', src, location)];
  }
  if (tagName === 'style') return /url\(|@(import|apply|theme)/i.test(code) ? [part('inline-style', code, codeAt)] : [];
  if (tagName === 'link') {
    const rel = valueOfAttribute('rel') ?? '';
    if (/stylesheet/i.test(rel)) return fromAttribute('stylesheet', 'href');
    const isForMedia = /icon|manifest/i.test(rel) || /^(font|image)$/.test(valueOfAttribute('as') ?? '');
    return isForMedia ? fromAttribute('media', 'href') : [];
  }
  if (tagName === 'meta') {
    const name = valueOfAttribute('property') ?? valueOfAttribute('name') ?? '';
    return /^(og|twitter):image$/.test(name) ? fromAttribute('media', 'content') : [];
  }
  const [style, styleAt] = [valueOfAttribute('style'), location.attrs?.style];
  return [
    ...(styleAt && style?.includes('url(') ? [{ ...part('style-attribute', style, styleAt), attribute: 'style' }] : []),
    ...(mediaAttributes.get(tagName) ?? []).flatMap((attribute) => fromAttribute('media', attribute)),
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
