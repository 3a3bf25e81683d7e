import { limits } from '../core/limits.ts';
import { Refusal } from '../core/refusal.ts';
import { count, quote } from '../core/text.ts';
import { normalizePath, refuseClashes } from '../projects/paths.ts';
import { refuseLargeFile, refuseOversize } from '../projects/sizes.ts';

/** Something in a folder or a zip, other than a folder. */
export interface Entry {
  /** As it is spelt there. */
  name: string;
  bytes: number;
  /** A link, or anything else that is not a plain file. */
  isLink: boolean;
  read(): Promise<Uint8Array>;
}

export interface Selection {
  files: Map<string, Entry>;
  /** The folders of build output that were there. */
  leftOut: string[];
  /** Whether a file at this path would have been kept. If not, its absence does not mean that it was deleted. */
  covers(path: string): boolean;
}

/** Where a folder remembers its last push or pull. */
export const memoryFile = '.setherion.json';
/** In a zip of changes, the list of paths to remove. */
export const removalsFile = '.setherion-remove.json';

/** What an export holds beside the app's own files. */
export const exportFolder = '_setherion';

const neverKept =
  /(^|[\\/])(node_modules|\.git|_setherion|__MACOSX|\.DS_Store|\._[^\\/]*|Icon\r|Thumbs\.db|desktop\.ini|\.setherion\.json[^\\/]*)([\\/]|$)/i;

const outputFolders = 'dist dist-ssr dev-dist build .next .nuxt .output .svelte-kit .turbo .vercel .vite'.split(' ');

export const isNeverKept = (name: string) => neverKept.test(name);

export const partsOf = (name: string) => name.split(/[\\/]/).filter((part) => part !== '' && part !== '.');

/** The folders that stand between the top and the app, as in a zip from GitHub. */
export function wrappingFolders(entries: readonly Entry[]): string[] {
  const paths = entries.map(({ name }) => partsOf(name));
  const first = paths[0] ?? [];
  let depth = 0;
  while (first.length > 0 && paths.every((parts) => parts.length > depth + 1 && parts[depth] === first[depth])) depth++;
  const holdsApp = paths.some((parts) => /^(index\.html|package\.json)$/.test(parts[depth] ?? ''));
  return holdsApp ? first.slice(0, depth) : [];
}

export function refuseOutside(name: string): void {
  if (/^([\\/]|[a-z]:)/i.test(name) || partsOf(name).includes('..')) {
    throw new Refusal('invalid_input', `The path ${quote(name)} leaves the project: remove it, and try again.`);
  }
}

/** Decides what a project keeps of a folder or a zip, from names and stated sizes and the top page alone. */
export async function selectFiles(entries: readonly Entry[], depth = wrappingFolders(entries).length) {
  const placed = entries.map((entry) => ({ entry, path: partsOf(entry.name).slice(depth).join('/') }));
  const page = placed.find(({ path }) => path === 'index.html')?.entry;
  const html = page ? new TextDecoder().decode(await acceptable('index.html', page).read()) : '';
  // A plain site may load its libraries from a folder that is called dist.
  const linked = new Set(html.matchAll(/["'=](?:\.?\/)?([\w.-]+)\//g).map(([, folder]) => folder));
  const output = outputFolders.filter((folder) => !linked.has(folder));
  const covers = (path: string) =>
    !isNeverKept(path) && path !== removalsFile && !output.some((folder) => path.startsWith(`${folder}/`));

  const files = byPath(placed.filter(({ path }) => covers(path)));
  if (files.size === 0) {
    throw new Refusal(
      'invalid_input',
      "There are no files to import: choose the folder or zip with the app's index.html.",
    );
  }
  const leftOut = output.filter((folder) => placed.some(({ path }) => path.startsWith(`${folder}/`)));
  return { files, leftOut, covers } satisfies Selection;
}

/** The entries under the paths that a project gives them, or a refusal if a project could not hold them. */
export function byPath(placed: readonly { path: string; entry: Entry }[]): Map<string, Entry> {
  const files = new Map<string, Entry>();
  for (const { path: given, entry } of placed) {
    const path = normalizePath(given);
    if (files.has(path)) throw new Refusal('change_refused', `There are two files called ${quote(path)}: remove one.`);
    files.set(path, acceptable(path, entry));
  }
  refuseOversize(files);
  refuseClashes(new Map(), [...files.keys()]);
  return files;
}

function acceptable(path: string, entry: Entry): Entry {
  if (entry.isLink) {
    throw new Refusal(
      'invalid_input',
      `${quote(path)} is a link or a special file: put a real file in its place, or remove it.`,
    );
  }
  refuseLargeFile(path, entry.bytes);
  return entry;
}

/** Stops a listing early. `held` are the entries that may be kept, build output among them. */
export function refuseManyEntries(seen: number, held: number): void {
  if (seen <= limits.entriesInImport && held <= limits.entriesOutsidePackages) return;
  const most = count(limits.filesInProject, 'file');
  throw new Refusal(
    'too_large',
    `There are far more than the ${most} that a project holds: choose the app's own files only.`,
  );
}
