import { createRequire } from 'node:module';
import type { Result, Root } from 'postcss';

export interface Config {
  prefix: string;
  separator: string;
  content: { files: unknown[] };
  theme: { screens?: object };
}

export interface Context {
  changedContent: { content: string }[];
  notClassCache: Set<string>;
  candidateRuleCache: Map<string, Set<unknown>>;
  ruleCache: Set<unknown>;
  stylesheetCache: unknown;
}

/**
 * Tailwind 3's public plugin reads configs and content from the disk, and takes ten times as long as a kept context.
 * These parts are not public, so the version is pinned and a test compares the CSS with the plugin's.
 */
interface Internals {
  /** The candidate that stands for the rules which need no class. */
  everyBuild: string;
  parse(css: string): Root;
  resolveConfig(config: object): Config;
  checkDirectives(root: Root): void;
  partitionApply(): (root: Root) => void;
  createContext(config: Config, content: [], root: Root): Context;
  generateRules(candidates: Iterable<string>, context: Context): void;
  extractor(context: { tailwindConfig: Config }): (line: string) => string[];
  expand(setUp: () => () => Context): (root: Root, result: Result) => Promise<void>;
}

let loaded: Internals | undefined;

export function tailwind3(): Internals {
  if (loaded) return loaded;
  const require = createRequire(createRequire(import.meta.url).resolve('tailwindcss3'));
  // Tailwind parses classes as CSS, in which a source map comment would make PostCSS read the file that it names.
  require('postcss/lib/previous-map').prototype.loadMap = () => undefined;
  // Its advice is for an app's author, and would land in the server's log.
  Object.assign(require('./util/log').default, { info() {}, warn() {}, risk() {} });
  loaded = {
    everyBuild: require('./lib/sharedState').NOT_ON_DEMAND,
    parse: require('postcss').parse,
    resolveConfig: require('./public/resolve-config').default,
    checkDirectives: require('./lib/normalizeTailwindDirectives').default,
    partitionApply: require('./lib/partitionApplyAtRules').default,
    createContext: require('./lib/setupContextUtils').createContext,
    generateRules: require('./lib/generateRules').generateRules,
    extractor: require('./lib/defaultExtractor').defaultExtractor,
    expand: require('./processTailwindFeatures').default,
  };
  return loaded;
}
