import { isEnvFile } from '../core/env-files.ts';
import { assetFolder, isHashedAsset } from './assets.ts';
import { checkNames } from './checks/undefined-names.ts';
import { type BuildContext, createContext, emit, emitHashed, outputOf, report } from './context.ts';
import { findFixes } from './fixes/find.ts';
import { bundlePackages } from './packages/bundle.ts';
import { attributeText, type Page, type PagePart, readPage, writePage } from './page.ts';
import { listProblems } from './problems.ts';
import { isExternal, isMedia, isStylesheet, resolveUrl, serveUrl } from './resolve.ts';
import { planChunks } from './scripts/chunks.ts';
import { checkImports, packageUses } from './scripts/exports.ts';
import { type Graph, walkScripts } from './scripts/graph.ts';
import { linkScripts } from './scripts/link.ts';
import { scanFiles } from './styles/classes.ts';
import { buildStylesheet } from './styles/stylesheet.ts';
import { replaceUrls, serveUrlsIn } from './styles/urls.ts';
import type { BuildInput, BuildResult } from './types.ts';

interface App {
  page: Page;
  scripts: PagePart[];
  graph: Graph;
}

const pagePath = 'index.html';

export async function buildSite(input: BuildInput, cacheDir: string): Promise<BuildResult> {
  const context = createContext(input);
  const graph = await assembleSite(context, cacheDir);
  const fixes = graph ? await findFixes(context, graph) : [];
  const offered = fixes.length > 0 ? { fixes } : {};
  if (context.problems.length > 0) return { problems: listProblems(context.problems), ...offered };
  const files = new Map([...context.site].sort(([a], [b]) => (a < b ? -1 : 1)));
  return { site: { files, generated: context.generated }, problems: [], ...offered };
}

/** Fills the context with the site or its problems. */
export async function assembleSite(context: BuildContext, cacheDir: string): Promise<Graph | undefined> {
  copyPublicFiles(context);
  const app = await readApp(context, cacheDir);
  if (!app) return undefined;
  checkImports(context, app.graph);
  await checkNames(context, app.page, app.graph, cacheDir);
  await buildPage(context, app, cacheDir);
  return app.graph;
}

function copyPublicFiles(context: BuildContext): void {
  for (const [path, ref] of context.files) {
    if (!path.startsWith('public/') || isEnvFile(path)) continue;
    const sitePath = path.slice('public/'.length);
    if (isHashedAsset(sitePath)) {
      const message = `The folder public/${assetFolder} is reserved for the build's output. Move this file to another folder of public/.`;
      context.problems.push({ path, line: 1, message });
    } else emit(context, sitePath, ref);
  }
}

export async function readApp(context: BuildContext, cacheDir: string): Promise<App | undefined> {
  const ref = context.files.get(pagePath);
  if (!ref) {
    const message =
      'The project has no index.html, where every app starts. Add one at its top, with <script type="module" src="/src/main.tsx"></script>.';
    return void report(context, pagePath, [{ line: 1, message }]);
  }
  const page = await readPage(context, { path: pagePath, ...ref });
  const scripts = page.parts.filter(({ kind }) => kind === 'module' || kind === 'inline-module');
  return { page, scripts, graph: await walkScripts(context, scripts, cacheDir) };
}

async function buildPage(context: BuildContext, { page, scripts, graph }: App, cacheDir: string): Promise<void> {
  const classes = await classesOf(context, page, graph);
  const styleUrls = new Map<string, string>();
  for (const node of graph.nodes.values()) {
    if (node.kind !== 'stylesheet') continue;
    const css = await buildStylesheet(context, node.source, classes);
    if (css) styleUrls.set(node.id, emitHashed(context, node.name, css));
  }
  const replacements = new Map<PagePart, string>();
  for (const part of page.parts) {
    const text = scripts.includes(part) ? '' : await replacementOf(context, part, classes);
    if (text !== undefined) replacements.set(part, text);
  }
  if (context.problems.length > 0) return;

  const headTags: string[] = [];
  if (scripts[0]) {
    const plan = planChunks(graph);
    const packages = await bundlePackages(context, packageUses(graph, plan.eager), cacheDir);
    if (!packages) return;
    const { entry, preloads, styles } = await linkScripts(context, graph, plan, packages, styleUrls);
    // Module scripts run in order once the page is parsed, so one file in the place of the first stands for all.
    replacements.set(scripts[0], `<script type="module" src="${entry}"></script>`);
    headTags.push(
      ...preloads.map((url) => `<link rel="modulepreload" href="${url}">`),
      ...styles.map((url) => `<link rel="stylesheet" href="${url}">`),
    );
  }
  emit(context, pagePath, outputOf(writePage(page, replacements, headTags)));
}

async function classesOf(context: BuildContext, page: Page, graph: Graph): Promise<Set<string>> {
  // Data that the app fetches may name classes, and one stylesheet may use the theme of another.
  const elsewhere = await scanFiles(context, (path) => path.startsWith('public/') || isStylesheet(path));
  const classes = new Set([...page.classes, ...elsewhere]);
  for (const node of graph.nodes.values())
    if (node.kind === 'script') for (const name of node.module.classes) classes.add(name);
  return classes;
}

/** What stands in the built page for a part that is not a module script; nothing if it stays as written. */
async function replacementOf(context: BuildContext, part: PagePart, classes: Set<string>): Promise<string | undefined> {
  const { kind, value, line, attribute = '' } = part;
  const refuse = (message: string) => void context.problems.push({ path: pagePath, line, message });

  if (kind === 'inline-style') {
    const css = await buildStylesheet(context, { path: pagePath, line, text: value }, classes);
    return css && new TextDecoder().decode(css.content);
  }
  if (kind === 'style-attribute')
    return attributeText(attribute, replaceUrls(value, serveUrlsIn(context, value, pagePath)));
  if (kind === 'stylesheet') {
    const found = resolveUrl(context.files, value, pagePath);
    if (found.kind === 'public') return attributeText(attribute, found.url);
    if (found.kind !== 'file') return refuse(found.message);
    if (!isStylesheet(found.file.path)) return refuse(`${found.file.path} is not CSS. Link a .css file instead.`);
    const css = await buildStylesheet(context, found.file, classes);
    return css && attributeText(attribute, emitHashed(context, found.file.path, css));
  }

  const isScriptTag = kind === 'classic-script';
  if (isScriptTag && /\.(m?ts|[jt]sx)$/i.test(value))
    return refuse(`A browser cannot run "${value}" as it is. Add type="module" to this script tag.`);
  const serve = (url: string) => {
    if (isExternal(url)) return url;
    const served = serveUrl(context, url, pagePath, isScriptTag ? (path) => path.endsWith('.js') : isMedia);
    if (served.kind === 'public') return served.url;
    // A page works without its icon or a picture, but not without its script.
    if (served.kind === 'refused' || isScriptTag) refuse(served.message);
    return url;
  };
  const served =
    attribute === 'srcset' ? value.replace(/(?<=^|,\s+|\s[\d.]+[wx],)[^\s,]\S*[^\s,]/g, serve) : serve(value);
  return served === value ? undefined : attributeText(attribute, served);
}
