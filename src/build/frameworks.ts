import { posix } from 'node:path';
import type { Problem } from '../core/problem.ts';
import { lineAt } from '../core/text.ts';
import type { BuildContext } from './context.ts';

const frameworks: [name: string, packageName: RegExp, file?: RegExp][] = [
  ['TanStack Start', /^@tanstack\/(\w+-)?start$/],
  ['Remix', /^@remix-run\/(dev|react)$/, /^remix\.config\./],
  ["React Router's framework mode", /^@react-router\/dev$/, /^react-router\.config\./],
  ['Nuxt', /^nuxt3?$/, /^nuxt\.config\./],
  ['SvelteKit', /^@sveltejs\/kit$/],
  ['Astro', /^astro$/, /^astro\.config\./],
  ['Angular', /^@angular\/core$/, /^angular\.json$/],
  ['Expo', /^expo$/],
  ['Gatsby', /^gatsby$/, /^gatsby-config\./],
  ['Next.js', /^next$/, /^next\.config\./],
  ['Create React App', /^react-scripts$/],
  ['Vue', /^@vue\/cli-service$/],
];

const componentFiles: Record<string, string> = { '.vue': 'Vue', '.svelte': 'Svelte', '.astro': 'Astro' };

const instead = 'rewrite it as a Vite app in React or plain JavaScript, with index.html at its top';

export function refuseComponentFile(path: string): string | undefined {
  const name = componentFiles[posix.extname(path)];
  return name && `${path} is written in ${name}, which does not build here: rewrite it in React or plain JavaScript.`;
}

/** Asked only of a project with no page that runs code, since Vite apps often list a framework that they never use. */
export async function findFramework(context: BuildContext, packages: string[]): Promise<Problem | undefined> {
  const paths = [...context.files.keys()];
  for (const [name, packageName, file] of frameworks) {
    const listed = packages.find((candidate) => packageName.test(candidate));
    const path = listed ? 'package.json' : paths.find((candidate) => file?.test(candidate));
    const ref = path && context.files.get(path);
    if (!path || !ref) continue;
    const text = listed ? await context.text(ref) : '';
    const line = lineAt(text, text.indexOf(`"${listed}":`));
    return { path, line, message: `This app is made with ${name}, which does not build here: ${instead}.` };
  }
  return undefined;
}

export function explainMissingPage({ files }: BuildContext): Problem {
  const depth = (path: string) => path.split('/').length;
  const [found] = [...files.keys()]
    .filter((path) => /(^|\/)index\.html?$/i.test(path) && !/(^|\/)(public|dist|build|coverage)\//.test(path))
    .sort((a, b) => depth(a) - depth(b) || (a < b ? -1 : 1));
  if (found === undefined) {
    const message =
      'The project has no index.html, where every app starts. Add one at its top, with <script type="module" src="/src/main.tsx"></script>.';
    return { path: 'index.html', line: 1, message };
  }
  const folder = posix.dirname(found);
  const message =
    folder === '.'
      ? `An app starts at index.html, in small letters: rename ${found} to that.`
      : `This app's index.html is in the folder ${folder}/, and must be at the top of the project: move that folder's files up, with package.json beside them.`;
  return { path: found, line: 1, message };
}

const services: [name: string, packageName: RegExp, address: RegExp][] = [
  ['Supabase', /^@supabase\//, /@supabase\/supabase-js/],
  ['Firebase', /^(firebase$|@firebase\/)/, /gstatic\.com\/firebasejs\//],
];

export function noteServices(context: BuildContext, pages: string[]): void {
  for (const [name, packageName, address] of services)
    if (context.packages.values().some((used) => packageName.test(used)) || pages.some((html) => address.test(html)))
      context.notes.push(
        `This app uses ${name}, and goes on using it: its data, sign-in and functions stay there. If it signs people in, allow the app's new address in ${name}.`,
      );
}
