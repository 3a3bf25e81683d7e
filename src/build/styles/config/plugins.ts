import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { compileFunction } from 'node:vm';

export type Major = 3 | 4;

/** The only plugins whose code runs on the server, always from Setherion's own installation. */
export const shippedPlugins = [
  'tailwindcss-animate',
  '@tailwindcss/typography',
  '@tailwindcss/forms',
  '@tailwindcss/aspect-ratio',
  '@tailwindcss/container-queries',
  '@tailwindcss/line-clamp',
];

const recordable = ['addUtilities', 'addComponents', 'addBase', 'addVariant'];
const require = createRequire(import.meta.url);
const loadedFor3 = new Map<string, { exports: unknown }>();

/** Node would give a plugin the colours and default theme of Tailwind 4, which is installed under the plain name. */
function requireFor3(file: string): unknown {
  const known = loadedFor3.get(file);
  if (known) return known.exports;
  const module = { exports: {} };
  loadedFor3.set(file, module);
  const nearby = createRequire(file);
  const redirect = (id: string) => {
    if (id.startsWith('tailwindcss/')) return require(id.replace('tailwindcss', 'tailwindcss3'));
    return id.startsWith('.') ? requireFor3(nearby.resolve(id)) : nearby(id);
  };
  compileFunction(readFileSync(file, 'utf8'), ['module', 'exports', 'require'])(module, module.exports, redirect);
  return module.exports;
}

export function shippedPlugin(name: string, major: Major): unknown {
  if (!shippedPlugins.includes(name)) throw new Error(`${name} is not a plugin that is available`);
  return major === 3 ? requireFor3(require.resolve(name)) : require(name);
}

interface PluginData {
  shipped?: string;
  options?: unknown;
  calls?: [name: string, ...given: unknown[]][];
  config?: ConfigData;
}

export interface ConfigData {
  presets?: ConfigData[];
  plugins?: PluginData[];
}

/** Turns what the sandbox wrote into a config for Tailwind. The text is the app's, so none of it is trusted. */
export function reviveConfig(json: string, major: Major): { plugins: unknown[] } {
  const revivePlugin = ({ shipped, options, calls = [], config }: PluginData) => {
    if (shipped) {
      const plugin = shippedPlugin(shipped, major);
      return typeof plugin === 'function' ? plugin(options) : plugin;
    }
    const handler = (api: Record<string, (...given: unknown[]) => void>) => {
      for (const [name, ...given] of calls) if (recordable.includes(name)) api[name]?.(...given);
    };
    return { handler, config: config && revive(config) };
  };
  const revive = ({ presets, plugins = [], ...rest }: ConfigData): { plugins: unknown[] } => ({
    ...rest,
    ...(presets && { presets: presets.map(revive) }),
    plugins: plugins.map(revivePlugin),
  });
  const { config } = JSON.parse(json, (key, value) => {
    if (key === '__proto__' || key === 'constructor') return undefined;
    return value?.$pattern === undefined ? value : new RegExp(value.$pattern, value.flags);
  });
  return revive(config);
}
