import { existsSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import type { Loader, Plugin } from 'esbuild';
import { isInside } from './confine.ts';

const fileKinds = 'png apng jpg jpeg gif svg ico cur bmp webp avif woff woff2 ttf otf eot mp3 mp4 webm ogg wav wasm';

export const loader = Object.fromEntries(fileKinds.split(' ').map((kind): [string, Loader] => [`.${kind}`, 'file']));

const addresses = /\bnew URL\(\s*(['"`])([\w./@-]+)\1\s*,\s*import\.meta\.url\s*,?\s*\)/g;

export const hasAddresses = (code: string) => code.search(addresses) >= 0;

/** Serves the files that packages name with `new URL(…, import.meta.url)`. It reads every script, which is slow. */
export function servedAddresses(root: string): Plugin {
  return {
    name: 'addresses',
    setup(bundler) {
      bundler.onResolve({ filter: /\?served$/ }, ({ path, resolveDir }) => ({
        path: resolve(resolveDir, path.slice(0, -'?served'.length)),
        suffix: '?served',
      }));
      bundler.onLoad({ filter: /^/, namespace: 'file' }, async ({ path, suffix }) => {
        if (!isInside(root, path)) return undefined;
        if (suffix === '?served') return { contents: await readFile(path), loader: 'file' };
        if (!/\.m?js$/.test(path)) return undefined;
        const imports: string[] = [];
        const code = (await readFile(path, 'utf8')).replace(addresses, (whole, _quote, address: string) => {
          const target = resolve(dirname(path), address);
          if (!isInside(root, target) || !existsSync(target) || !statSync(target).isFile()) return whole;
          const name = `__served${imports.length}`;
          imports.push(`import ${name} from "./${address}?served";`);
          return `new URL(${name}, import.meta.url)`;
        });
        return { contents: `${code}\n${imports.join('')}` };
      });
    },
  };
}

/** A module that waits for a stylesheet, which goes before the app's own so that the app can override it. */
export function withStylesheet(scriptUrl: string, styleUrl: string): string {
  const link = `{rel:"stylesheet",href:${JSON.stringify(styleUrl)},onload:done,onerror:done}`;
  const add = `document.head.insertBefore(Object.assign(document.createElement("link"),${link}),document.querySelector("head>link[rel=stylesheet][href^='/']"))`;
  return `export{default}from${JSON.stringify(scriptUrl)};if(globalThis.document)await new Promise(done=>${add})\n`;
}
