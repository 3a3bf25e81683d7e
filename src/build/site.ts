import { isEnvFile } from '../core/env-files.ts';
import { sortedEntries } from '../core/tree.ts';
import { readAliases } from './aliases.ts';
import { assetFolder, isHashedAsset } from './assets.ts';
import { backendFile, readBackendFile } from './backend-file.ts';
import { checkNames } from './checks/undefined-names.ts';
import { type BuildContext, createContext, emit, emitHashed, outputOf, type ProjectFile, report } from './context.ts';
import { readEnv } from './env.ts';
import { supplyClient } from './fixes/backend-client.ts';
import { findFixes } from './fixes/find.ts';
import { explainMissingPage, findFramework, noteServices } from './frameworks.ts';
import { bundlePackages } from './packages/bundle.ts';
import { readManifest } from './packages/manifest.ts';
import { type PagePart, writePage } from './page.ts';
import { replacementOf } from './page-parts.ts';
import { hideEnvValues, readPages, type SitePage, walkPages } from './pages.ts';
import { listProblems } from './problems.ts';
import { isStylesheet } from './resolve.ts';
import { planChunks } from './scripts/chunks.ts';
import { checkImports, packageUses } from './scripts/exports.ts';
import type { Graph } from './scripts/graph.ts';
import { linkScripts } from './scripts/link.ts';
import { checkSecrets } from './secrets.ts';
import { scanFiles } from './styles/classes.ts';
import { buildStylesheet } from './styles/stylesheet.ts';
import type { BuildInput, BuildResult } from './types.ts';

interface App {
  pages: SitePage[];
  stylesheets: ProjectFile[];
  graph: Graph;
}

export async function buildSite(input: BuildInput, cacheDir: string): Promise<BuildResult> {
  const context = createContext(input);
  const graph = await assembleSite(context, cacheDir);
  if (graph && context.problems.length === 0) await checkSecrets(context, graph);
  const fixes = graph ? await findFixes(context, graph) : [];
  const offered = fixes.length > 0 ? { fixes } : {};
  if (context.problems.length > 0) return { problems: listProblems(context.problems), ...offered };
  const files = new Map(sortedEntries(context.site));
  return { site: { files, generated: context.generated }, problems: [], ...offered };
}

/** Fills the context with the site or its problems. */
export async function assembleSite(context: BuildContext, cacheDir: string): Promise<Graph | undefined> {
  copyPublicFiles(context);
  const backend = context.files.get(backendFile);
  if (backend) report(context, backendFile, readBackendFile(await context.text(backend)).faults);
  const app = await readApp(context, cacheDir);
  if (!app) return undefined;
  checkImports(context, app.graph);
  await checkNames(context, globalsOf(app.pages), app.graph, cacheDir);
  await buildPages(context, app, cacheDir);
  hideEnvValues(context, app.pages);
  noteServices(
    context,
    app.pages.map(({ html }) => html),
  );
  return app.graph;
}

function copyPublicFiles(context: BuildContext): void {
  for (const [path, ref] of context.files) {
    if (!path.startsWith('public/') || isEnvFile(path)) continue;
    const sitePath = path.slice('public/'.length);
    const message = whyNotPublic(sitePath);
    if (message) context.problems.push({ path, line: 1, message });
    else emit(context, sitePath, ref);
  }
}

function whyNotPublic(sitePath: string): string | undefined {
  const advice = 'Move this file to another folder of public/.';
  if (isHashedAsset(sitePath)) return `The folder public/${assetFolder} is reserved for the build's output. ${advice}`;
  if (/^_api(\/|$)/.test(sitePath)) return `The folder public/_api is reserved for the app's backend. ${advice}`;
  if (sitePath !== backendFile) return undefined;
  return `In public/, ${backendFile} declares no backend and anyone could read it. Move it beside index.html, or rename it.`;
}

export async function readApp(context: BuildContext, cacheDir: string): Promise<App | undefined> {
  const packages = Object.keys((await readManifest(context)).dependencies);
  const ref = context.files.get('index.html');
  if (!ref) return void context.problems.push((await findFramework(context, packages)) ?? explainMissingPage(context));
  [context.aliases, context.env] = await Promise.all([readAliases(context, packages), readEnv(context)]);
  const { pages, stylesheets } = await readPages(context, { path: 'index.html', ...ref }, packages.length > 0);
  const runsCode = pages.some(({ scripts, loadsScripts }) => scripts.length > 0 || loadsScripts);
  const framework = runsCode ? undefined : await findFramework(context, packages);
  if (framework) return void context.problems.push(framework);
  const problemsBefore = context.problems.length;
  const graph = await walkPages(context, pages, cacheDir);
  if (!supplyClient(context, graph)) return { pages, stylesheets, graph };
  context.problems.length = problemsBefore;
  return { pages, stylesheets, graph: await walkPages(context, pages, cacheDir) };
}

/** Pages share modules, so a global that any page may define counts for all. */
function globalsOf(pages: SitePage[]): SitePage {
  const names = new Set(pages.flatMap((page) => [...page.names]));
  return { ...(pages[0] as SitePage), names, loadsScripts: pages.some((page) => page.loadsScripts) };
}

async function buildPages(context: BuildContext, { pages, stylesheets, graph }: App, cacheDir: string): Promise<void> {
  const classes = await classesOf(context, pages, graph);
  const styleUrls = new Map<string, string>();
  for (const node of graph.nodes.values()) {
    if (node.kind !== 'stylesheet') continue;
    const css = await buildStylesheet(context, node.source, classes);
    if (css) styleUrls.set(node.id, emitHashed(context, node.name, css));
  }
  for (const file of stylesheets) {
    const css = await buildStylesheet(context, file, classes);
    if (css) emit(context, file.path, css);
  }
  const drafts = [];
  for (const page of pages) {
    const replacements = new Map<PagePart, string>(page.scripts.map((part) => [part, '']));
    for (const part of page.parts) {
      const text = await replacementOf(context, page, part, classes);
      if (text !== undefined) replacements.set(part, text);
    }
    drafts.push({ page, replacements });
  }
  if (context.problems.length > 0) return;

  const entries = [...graph.entries];
  for (const { page, replacements } of drafts) {
    const headTags: string[] = [];
    if (page.scripts[0]) {
      const own = { ...graph, entries: entries.splice(0, page.scripts.length) };
      const plan = planChunks(own);
      const packages = await bundlePackages(context, packageUses(own, plan.eager), cacheDir);
      if (!packages) return;
      const { entry, preloads, styles } = await linkScripts(context, own, plan, packages, styleUrls);
      // Module scripts run in order once the page is parsed, so one file in the place of the first stands for all.
      replacements.set(page.scripts[0], `<script type="module" src="${entry}"></script>`);
      headTags.push(
        ...preloads.map((url) => `<link rel="modulepreload" href="${url}">`),
        ...styles.map((url) => `<link rel="stylesheet" href="${url}">`),
      );
    }
    emit(context, page.path, outputOf(writePage(page, replacements, headTags)));
  }
}

async function classesOf(context: BuildContext, pages: SitePage[], graph: Graph): Promise<Set<string>> {
  // Data that the app fetches may name classes, and one stylesheet may use the theme of another.
  const elsewhere = await scanFiles(context, (path) => path.startsWith('public/') || isStylesheet(path));
  const classes = new Set([...pages.flatMap((page) => page.classes), ...elsewhere]);
  for (const node of graph.nodes.values())
    if (node.kind === 'script') for (const name of node.module.classes) classes.add(name);
  return classes;
}
