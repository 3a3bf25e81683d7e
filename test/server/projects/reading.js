import { expect } from 'vitest';

/** Every page of a paged tool's `field`, joined. Each page is held to the contract on the way. */
export async function allPages(caller, tool, field, args) {
  let whole;
  for (let offset = 0; ; ) {
    const page = await caller.call(tool, { ...args, offset });
    expect(JSON.stringify(page).length).toBeLessThanOrEqual(40_000);
    expect(page).toMatchObject({ offset, truncated: page.nextOffset !== null });
    whole = whole?.concat(page[field]) ?? page[field];
    const taken = [...whole].length;
    expect(page.nextOffset ?? page.total).toBe(taken);
    if (page.nextOffset === null) return whole;
    offset = page.nextOffset;
  }
}

export const readText = (project, path, version) => allPages(project, 'read_file', 'content', { path, version });

export const pathsOf = async (project, version) =>
  (await allPages(project, 'list_files', 'files', { version })).map(({ path }) => path);

/** The texts of the files under `notes/`, by path. Tests write there because no build reads it. */
export async function notesOf(project, version) {
  const paths = (await pathsOf(project, version)).filter((path) => path.startsWith('notes/'));
  return Object.fromEntries(
    await Promise.all(paths.map(async (path) => [path, await readText(project, path, version)])),
  );
}

export const versionOf = async (project) => (await project.call('get_project')).project.version;
