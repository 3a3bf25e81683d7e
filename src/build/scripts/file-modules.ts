import mime from 'mime';
import { sha256 } from '../../core/tree.ts';
import { type BuildContext, emitHashed, type Output, type ProjectFile } from '../context.ts';
import { isJson, isMedia, isScript, isStylesheet } from '../resolve.ts';
import { fromCommonJs } from './common-js.ts';
import { type Language, languageOf } from './compile.ts';

export interface ScriptSource {
  language: Language;
  /** Names the language and the content, for caches. */
  key: string;
  source(): Promise<string>;
}

/** How the query of an import asks for a file. */
export type ImportMode = 'module' | 'raw' | 'url' | 'inline' | 'worker' | 'shared-worker' | 'worker-url';

const json = JSON.stringify;

/** Files whose import gives an address. */
export const isAsset = (path: string) =>
  isMedia(path) || /\.(txt|jfif|pjp(eg)?|jxl|glb|gltf|hdr|wasm|lottie|riv|tiff?|ogv|m4v|midi?)$/i.test(path);

export const isImportable = (path: string) => isScript(path) || isJson(path) || isStylesheet(path) || isAsset(path);

export function splitQuery(specifier: string): { path: string; query: string } {
  const query = /\?[^/]*$/.exec(specifier)?.[0] ?? '';
  return { path: specifier.slice(0, specifier.length - query.length), query };
}

export function modeOf(query: string): ImportMode | undefined {
  if (!query) return 'module';
  const flags = new URLSearchParams(query);
  if (flags.has('worker') || flags.has('sharedworker')) {
    if (flags.has('url')) return 'worker-url';
    return flags.has('worker') ? 'worker' : 'shared-worker';
  }
  return flags.has('no-inline') ? 'url' : (['raw', 'inline', 'url'] as const).find((flag) => flags.has(flag));
}

export function codeSource(code: string, language: Language = 'jsx'): ScriptSource {
  return { language, key: `${language} ${sha256(code)}`, source: async () => code };
}

export const textSource = (text: string) => codeSource(`export default ${json(text)}`);

/** The module that stands for a file of the project or, with its content, of a package. Nothing if there is none. */
export function fileSource(
  context: BuildContext,
  file: ProjectFile | (ProjectFile & Output),
  mode: ImportMode,
): ScriptSource | undefined {
  const { path, hash } = file;
  const text = async () => ('content' in file ? new TextDecoder().decode(file.content) : context.text(file));
  const lazily = (kind: string, value: () => Promise<string>): ScriptSource => ({
    language: 'jsx',
    key: `${kind} ${hash}`,
    source: async () => `export default ${json(await value())}`,
  });
  if (mode === 'raw') return lazily('raw', text);
  // The context reads a project's files as text, so any other file is served at an address, which serves as well.
  if (mode === 'inline' && ('content' in file || /\.svg$/i.test(path))) {
    const head = `data:${mime.getType(path) ?? 'application/octet-stream'};base64,`;
    const bytes = async () => ('content' in file ? file.content : text());
    return lazily(head, async () => head + Buffer.from(await bytes()).toString('base64'));
  }
  if (mode !== 'module' || isAsset(path)) return textSource(emitHashed(context, path, file));
  if (/\.c?js$/i.test(path)) return { language: 'jsx', key: `js ${hash}`, source: () => text().then(fromCommonJs) };
  if (!isScript(path) && !isJson(path)) return undefined;
  const language = languageOf(path);
  return { language, key: `${language} ${hash}`, source: text };
}

const pwaHook = `const state = [false, () => {}]; const updateServiceWorker = async () => {};
export const useRegisterSW = () => ({ needRefresh: state, offlineReady: state, updateServiceWorker });`;

/** The modules of vite-plugin-pwa. They do nothing, since an app's service worker is not the app's to supply. */
export const virtualModules = new Map([
  ['virtual:pwa-register', codeSource('export const registerSW = () => async () => {};')],
  ['virtual:pwa-register/react', codeSource(pwaHook)],
  ['virtual:pwa-register/preact', codeSource(pwaHook)],
  ['virtual:pwa-info', codeSource('export const pwaInfo = undefined;')],
]);
