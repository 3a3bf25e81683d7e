import { accessSync, constants, openAsBlob, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { limits } from '../../core/limits.ts';
import { describeProblem, type Problem } from '../../core/problem.ts';
import { Refusal } from '../../core/refusal.ts';
import { clip, count } from '../../core/text.ts';
import { sha256 } from '../../core/tree.ts';
import { type HashedEntry, hashEntries } from '../../transfer/hash-entries.ts';
import { memoryFile, removalsFile, selectFiles } from '../../transfer/select.ts';
import { readZip, writeZip } from '../../transfer/zip.ts';
import { type Api, connect, type Hashes, projectPath } from './api.ts';
import { appFolder, differing, explainDiskError, listFolder, named, recall, remember } from './folder.ts';
import { withZip } from './temporary-zip.ts';

export interface PushFlags {
  project?: string;
  publish?: boolean;
  allowWiderAccess?: boolean;
  force?: boolean;
  json?: boolean;
}

interface Pushed {
  projectId: string;
  version: number;
  changed: boolean;
  working: boolean;
  problems: Problem[];
  notes: string[];
  previewUrl: string;
  url?: string;
  access?: string[];
}

export const push = (source: string, flags: PushFlags) => pushSource(resolve(source), flags).catch(explainDiskError);

async function pushSource(source: string, flags: PushFlags): Promise<void> {
  if (flags.allowWiderAccess && !flags.publish) {
    throw new Refusal(
      'invalid_input',
      '--allow-wider-access applies to publishing only: add --publish, or leave it out.',
    );
  }
  const api = connect(source);
  const folder = statSync(source).isDirectory() ? appFolder(source) : undefined;
  const memory = folder ? recall(folder) : undefined;
  // A folder that cannot remember its project would make a new one at every push.
  if (folder && !flags.project) accessSync(folder, constants.W_OK);
  const selection = await (folder
    ? selectFiles(listFolder(folder), memory && 0)
    : selectFiles(await readZip(await openAsBlob(source))));
  console.error(`Reading ${count(selection.files.size, 'file')}.`);
  if (selection.leftOut.length > 0) console.error(`Leaving out build output: ${named(selection.leftOut)}.`);
  const files = await hashEntries(selection.files);
  const local = new Map(files.entries().map(([path, { hash }]) => [path, hash]));

  const id = flags.project ?? memory?.projectId;
  let pushed: Pushed;
  if (id === undefined) {
    const name = clip(
      (folder ? basename(folder) : basename(source).replace(/\.zip$/i, '')).normalize(),
      limits.nameCharacters,
    );
    pushed = await send(api, '/imports', { name }, { files, local }, [...local.keys()]);
  } else {
    const remote = await api.hashes(id).catch((error) => {
      if (error.code !== 'not_found' || flags.project !== undefined) throw error;
      throw new Refusal(
        'not_found',
        `This folder's project, ${id}, is not in this account at ${api.url}: check the address and the key, or delete ${memoryFile} to make a new project.`,
      );
    });
    const base = memory?.projectId === id ? memory.files : undefined;
    const paths = differing(local, remote.files).filter(
      (path) => selection.covers(path) && (!base || base.get(path) !== local.get(path)),
    );
    // With nothing remembered, any change since the project began may be one that this copy has not seen.
    const seen = base ?? (await api.hashes(id, 1)).files;
    if (!flags.force) refuseOverwriting(paths, seen, remote.files);
    const replaced = paths.filter((path) => remote.files.has(path) && remote.files.get(path) !== base?.get(path));
    if (replaced.length > 0)
      console.error(`Replacing or removing ${named(replaced)}, which version ${remote.version} keeps.`);
    const args = { base_version: remote.version, changes_only: true };
    pushed = await send(api, `${projectPath(id)}/import`, args, { files, local }, paths);
    // What was sent and changed nothing is the client that a pull added, which must go with the next change.
    if (!pushed.changed) for (const path of paths) local.delete(path);
  }

  try {
    if (folder) remember(folder, { projectId: pushed.projectId, files: local });
    if (flags.publish && pushed.working) Object.assign(pushed, await publish(api, pushed, flags));
  } finally {
    report(pushed, flags);
  }
}

function refuseOverwriting(paths: string[], seen: Hashes, remote: Hashes): void {
  const clashes = paths.filter((path) => remote.get(path) !== seen.get(path));
  if (clashes.length === 0) return;
  throw new Refusal(
    'conflict',
    `Nothing was pushed, because it would overwrite changes made on the server to ${named(clashes)}: pull into another folder to compare, or add --force to replace them.`,
  );
}

/** Posts a zip of these paths, which lists the ones that are gone. `local` gets the hashes of what is sent. */
function send(
  api: Api,
  route: string,
  args: Record<string, unknown>,
  { files, local }: { files: Map<string, HashedEntry>; local: Map<string, string> },
  paths: string[],
) {
  const removed = paths.filter((path) => !files.has(path));
  async function* contents(): AsyncGenerator<[string, Uint8Array]> {
    for (const path of paths) {
      const content = await files.get(path)?.read();
      if (!content) continue;
      // The file may have been saved again since it was first read.
      local.set(path, sha256(content));
      yield [path, content];
    }
    if (removed.length > 0) yield [removalsFile, Buffer.from(JSON.stringify(removed))];
  }
  return withZip(writeZip(contents()), (zip) => {
    if (paths.length > 0) {
      const sent = `${count(paths.length - removed.length, 'file')} (${Math.ceil(zip.size / 1024).toLocaleString('en')} KB)`;
      const removals = removed.length > 0 ? ` and ${count(removed.length, 'removal')}` : '';
      console.error(`Sending ${sent}${removals} to ${api.url}, and building.`);
    }
    return api.call<Pushed>('POST', route, args, zip);
  });
}

async function publish(api: Api, { projectId, version }: Pushed, { allowWiderAccess }: PushFlags) {
  console.error('Checking and publishing.');
  const args = { version, allow_wider_access: allowWiderAccess };
  const { url, access, message } = await api
    .call<{ url: string; access: string[]; message?: string }>('POST', `${projectPath(projectId)}/publish`, args)
    .catch((error) => {
      if (error.code !== 'wider_access') throw error;
      throw new Refusal(error.code, error.message.replace('set allow_wider_access', 'add --allow-wider-access'));
    });
  if (message) console.error(message);
  return { url, access };
}

function report(pushed: Pushed, flags: PushFlags) {
  const { projectId, version, changed, working, problems, notes, previewUrl, url, access } = pushed;
  if (!working) process.exitCode = 1;
  if (flags.json) {
    console.log(JSON.stringify({ projectId, version, changed, working, problems, notes, previewUrl, url, access }));
    return;
  }
  const lines = [
    changed
      ? `Saved version ${version} of project ${projectId}.`
      : `Nothing changed: project ${projectId} is at version ${version}.`,
    ...notes,
    working ? `Preview: ${previewUrl}` : `It does not build${flags.publish ? ', so it was not published' : ''}:`,
    ...problems.map(describeProblem),
    ...(url ? [`Live: ${url}`] : []),
    ...(access ?? []),
  ];
  console.log(lines.join('\n'));
}
