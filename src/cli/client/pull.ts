import { accessSync, constants, existsSync, mkdirSync, readdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { missingClientFiles } from '../../build/fixes/backend-client.ts';
import { Refusal } from '../../core/refusal.ts';
import { count, quote } from '../../core/text.ts';
import { refOf, sha256 } from '../../core/tree.ts';
import { refuseClashes } from '../../projects/paths.ts';
import { type HashedEntry, hashEntries } from '../../transfer/hash-entries.ts';
import { byPath, type Entry, isNeverKept, memoryFile, partsOf } from '../../transfer/select.ts';
import { readZip } from '../../transfer/zip.ts';
import { type Api, connect, type Hashes } from './api.ts';
import { appFolder, differing, explainDiskError, listFolder, named, recall, remember } from './folder.ts';
import { withZip } from './temporary-zip.ts';

export const pull = (id: string, folder: string, { force = false }) =>
  pullInto(resolve(folder), id, force).catch(explainDiskError);

async function pullInto(given: string, id: string, force: boolean): Promise<void> {
  const api = connect(given);
  const { version, files: all } = await api.hashes(id);
  const remote = new Map(all.entries().filter(([path]) => !isNeverKept(path)));
  const wrapped = existsSync(given) ? appFolder(given) : given;
  const folder = recall(wrapped)?.projectId === id ? wrapped : given;
  const memory = recall(folder);
  if (memory && memory.projectId !== id && !force) {
    throw new Refusal(
      'conflict',
      `${folder} holds the project ${memory.projectId}: choose another folder, or delete its ${memoryFile}.`,
    );
  }
  const base: Hashes = memory?.projectId === id ? memory.files : new Map();
  const { downloadUrl, message } = await api.export(id, version);
  const wanted = differing(base, remote).filter((path) => remote.has(path));
  const client = [...missingClientFiles(remote).keys()];
  const mayNeedClient = message !== undefined && client.length > 0;
  const write = (contents: Fetched) => writeFolder(folder, { base, remote, contents }, force);
  const { written, removed } = await (wanted.length > 0 || mayNeedClient
    ? withContents(api, downloadUrl, version, { wanted, optional: client }, write)
    : write(new Map()));
  remember(folder, { projectId: id, files: remote });
  console.log(`Pulled version ${version} into ${folder}: ${count(written, 'file')} written, ${removed} removed.`);
  if (message) console.log(message);
}

type Fetched = ReadonlyMap<string, HashedEntry>;

interface Update {
  /** The files as the folder last agreed on them with the project. */
  base: Hashes;
  remote: Hashes;
  contents: Fetched;
}

/** The folder is looked at after the download, so that an edit made meanwhile is seen. */
async function writeFolder(folder: string, { base, remote, contents }: Update, force: boolean) {
  const incoming = differing(base, remote);
  const entries = existsSync(folder) ? listFolder(folder) : [];
  const local = new Map(entries.map((entry) => [partsOf(entry.name).join('/').normalize(), entry]));
  // These are not remembered, since the project does not have them.
  const supplied = [...missingClientFiles(new Map<string, unknown>([...local, ...remote])).keys()].filter((path) =>
    contents.has(path),
  );
  refuseLinks(entries, [...incoming, ...supplied]);
  const [paths, clashes]: [string[], string[]] = [[], []];
  for (const path of incoming) {
    const entry = local.get(path);
    const hash = entry && sha256(await entry.read());
    if (hash === remote.get(path)) continue;
    paths.push(path);
    if (hash !== base.get(path)) clashes.push(path);
    if (entry) accessSync(join(folder, entry.name), constants.W_OK);
  }
  if (clashes.length > 0 && !force) {
    throw new Refusal(
      'conflict',
      `Nothing was pulled, because it would overwrite your changes to ${named(clashes)}: pull into another folder to compare, or add --force to replace them.`,
    );
  }
  const [written, removed] = [paths.filter((path) => remote.has(path)), paths.filter((path) => !remote.has(path))];
  written.push(...supplied);
  const staying = new Set(local.keys()).difference(new Set(removed)).values();
  refuseClashes(
    new Map(staying.map((path) => [path, noContent])),
    written.filter((path) => !local.has(path)),
  );

  const fileAt = (path: string) => join(folder, local.get(path)?.name ?? path);
  mkdirSync(folder, { recursive: true });
  for (const path of removed) removeWithEmptyFolders(fileAt(path), folder);
  for (const path of written) {
    // Only empty folders can be in the way by now.
    if (!local.has(path) && existsSync(fileAt(path))) rmdirSync(fileAt(path));
    mkdirSync(dirname(fileAt(path)), { recursive: true });
    writeFileSync(fileAt(path), await (contents.get(path) as HashedEntry).read());
  }
  return { written: written.length, removed: removed.length };
}

const noContent = refOf(new Uint8Array());

function withContents<T>(
  api: Api,
  downloadUrl: string,
  version: number,
  { wanted, optional }: { wanted: string[]; optional: string[] },
  use: (contents: Fetched) => Promise<T>,
): Promise<T> {
  console.error(`Fetching version ${version} from ${api.url}.`);
  return withZip(api.download(downloadUrl), async (zip) => {
    // Only paths that a project could hold come out of this, whatever the server listed.
    const files = byPath((await readZip(zip)).map((entry) => ({ entry, path: entry.name })));
    const lacking = wanted.find((path) => !files.has(path));
    if (lacking) throw new Refusal('unavailable', `The server's zip lacks ${quote(lacking)}: pull again.`);
    const paths = new Set([...wanted, ...optional]);
    return use(await hashEntries(files.entries().filter(([path]) => paths.has(path))));
  });
}

function refuseLinks(entries: Entry[], paths: string[]): void {
  const folded = (path: string) => `${path.normalize().toLowerCase()}/`;
  const link = entries.find(
    ({ isLink, name }) => isLink && paths.some((path) => folded(path).startsWith(folded(partsOf(name).join('/')))),
  );
  if (link)
    throw new Refusal(
      'conflict',
      `Nothing was pulled, because ${quote(link.name)} is a link: remove it, or choose another folder.`,
    );
}

function removeWithEmptyFolders(file: string, top: string): void {
  rmSync(file);
  for (let folder = dirname(file); folder !== top && readdirSync(folder).length === 0; folder = dirname(folder)) {
    rmdirSync(folder);
  }
}
