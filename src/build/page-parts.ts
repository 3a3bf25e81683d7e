import { type BuildContext, emitHashed } from './context.ts';
import { isManifest, isPlainScript } from './links.ts';
import { attributeText, type Page, type PagePart } from './page.ts';
import { isExternal, isMedia, isStylesheet, resolveLink, resolveUrl, serveUrl } from './resolve.ts';
import { buildStylesheet } from './styles/stylesheet.ts';
import { replaceUrls, serveUrlsIn } from './styles/urls.ts';

const isPicture = (path: string) => isMedia(path) || isManifest(path);

/** What stands in the built page for a part; nothing if it stays as written or is a module script. */
export async function replacementOf(
  context: BuildContext,
  page: Page,
  part: PagePart,
  classes: Set<string>,
): Promise<string | undefined> {
  const { kind, value, line, attribute = '' } = part;
  const refuse = (message: string) => void context.problems.push({ path: page.path, line, message });

  if (kind === 'module' || kind === 'inline-module') return undefined;
  if (kind === 'base') return attributeText(attribute, value);
  if (kind === 'link') {
    // Without its slash, a folder's page would look for its own links one folder up.
    const [, path = '', ending] = /^([^?#]*)(.*)/s.exec(value) ?? [];
    const isFolder =
      !/(^|[/.]|\.html)$/.test(path) && resolveLink(context.files, path, page.base)?.path.endsWith('/index.html');
    return isFolder ? attributeText(attribute, `${path}/${ending}`) : undefined;
  }
  if (kind === 'inline-style') {
    const css = await buildStylesheet(context, { path: page.path, line, text: value }, classes);
    return css && new TextDecoder().decode(css.content);
  }
  if (kind === 'style-attribute')
    return attributeText(attribute, replaceUrls(value, serveUrlsIn(context, value, page.base)));
  if (kind === 'stylesheet') {
    const found = resolveUrl(context.files, value, page.base);
    if (found.kind === 'public') return attributeText(attribute, found.url);
    if (found.kind !== 'file') return refuse(found.message);
    if (!isStylesheet(found.file.path)) return refuse(`${found.file.path} is not CSS. Link a .css file instead.`);
    const css = await buildStylesheet(context, found.file, classes);
    return css && attributeText(attribute, emitHashed(context, found.file.path, css));
  }

  const isScriptTag = kind === 'classic-script';
  if (isScriptTag && /\.(m?ts|[jt]sx)$/i.test(value))
    return refuse(`A browser cannot run "${value}" as it is. Add type="module" to this script tag.`);
  // A manifest's own addresses start from where it is.
  if (isManifest(value) && context.site.has(resolveLink(context.files, value, page.base)?.path ?? '')) return undefined;
  const serve = (url: string) => {
    if (isExternal(url)) return url;
    const served = serveUrl(context, url, page.base, isScriptTag ? isPlainScript : isPicture);
    if (served.kind === 'public') return served.url;
    // A page works without its icon or a picture, but not without its script.
    if (served.kind === 'refused' || isScriptTag) refuse(served.message);
    return url;
  };
  const served =
    attribute === 'srcset' ? value.replace(/(?<=^|,\s+|\s[\d.]+[wx],)[^\s,]\S*[^\s,]/g, serve) : serve(value);
  return served === value ? undefined : attributeText(attribute, served);
}
