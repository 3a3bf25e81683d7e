import type { Caller } from './caller.ts';

/** A project, and what its clients were told about it. */
export interface App {
  id: string;
  url: string;
  caller: Caller;
  /** The version of each acknowledged change and edit, by its mark. */
  versions: Map<string, number>;
  runIds: Set<string>;
  /** The acknowledged records' marks, by id. */
  records: Map<string, string>;
  published: number;
  /** Publishes that got no answer. A paused server may still carry one out, even after later ones. */
  maybePublished: Set<number>;
  everSentLive: Set<number>;
  /** The scripts and styles that the last visitor's page named. */
  lastAssets: string[];
}

/** Every version after this one adds one mark, so a site's marks tell its version. */
export const unmarkedVersion = 2;
export const marksPath = 'src/marks.ts';
const stylesPath = 'src/marks.css';
const end = '/* end */';

const notes = { fields: { mark: { type: 'text' } }, access: { create: 'anyone' } };
const files = {
  'backend.json': JSON.stringify({ collections: { notes } }),
  [marksPath]: `export const marks: string[] = [\n${end}\n];\n`,
  [stylesPath]: `${end}\n`,
  'src/App.tsx': `import './marks.css';
import { marks } from './marks';

export default function App() {
  return <h1>Marks: {marks.join(' ')}</h1>;
}
`,
};

export const markOf = (client: number, step: number) => `mark-${client}-${step}`;

export const marksIn = (text: string): string[] => (text.match(/mark-\d+-\d+/g) ?? []).sort();

/** Adds a mark to the script and to the styles. Each call's text differs, so a repeat would show as a second mark. */
export function marking(mark: string) {
  const name = `${mark}-${crypto.randomUUID().slice(0, 6)}`;
  return [
    { path: marksPath, find: end, replace: `'${name}',\n${end}` },
    { path: stylesPath, find: end, replace: `.${name} { color: red; }\n${end}` },
  ];
}

export async function createApp(caller: Caller, name: string): Promise<App> {
  const { id } = (await caller.call<{ project: { id: string } }>('create_project', { name })).project;
  const changes = Object.entries(files).map(([path, content]) => ({ path, content }));
  await caller.call('change_files', { project_id: id, changes });
  const { url, version } = await caller.call<{ url: string; version: number }>('publish_project', { project_id: id });
  return {
    id,
    url,
    caller,
    versions: new Map(),
    runIds: new Set(),
    records: new Map(),
    published: version,
    maybePublished: new Set(),
    everSentLive: new Set([version]),
    lastAssets: [],
  };
}
