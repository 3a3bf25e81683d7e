import { readdirSync, readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { packageRoot } from '../core/package-root.ts';
import { escapeHtml } from '../core/text.ts';
import { refOf } from '../core/tree.ts';
import type { Revision } from './changes.ts';

/** The folders that make up each template, later ones over earlier ones. */
const layers = { starter: ['starter'], sample: ['starter', 'sample'] };

export type Template = keyof typeof layers;

function filesIn(folder: string): [string, Buffer][] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .map((file): [string, string] => [relative(folder, file).replaceAll(sep, '/'), file])
    .filter(([path]) => !/(^|\/)(\.|node_modules\/|dist\/)/.test(path))
    .map(([path, file]) => [path, readFileSync(file)]);
}

export function readTemplate(template: Template, appName: string): Revision {
  const files = new Map(layers[template].flatMap((folder) => filesIn(join(packageRoot, folder))));
  // A build fills in %MODE% and its kin.
  const title = `<title>${escapeHtml(appName).replace(/%(?=\w+%)/g, '&#37;')}</title>`;
  files.set('index.html', Buffer.from(String(files.get('index.html')).replace(/<title>.*<\/title>/, () => title)));

  const entries = [...files].map(([path, content]) => ({ path, content, ref: refOf(content) }));
  return {
    tree: new Map(entries.map(({ path, ref }) => [path, ref])),
    added: new Map(entries.map(({ ref, content }) => [ref.hash, content])),
  };
}
