import { definitionOf } from '../backend/definition.ts';
import type { Addresses } from '../core/addresses.ts';
import { eachFile } from '../core/tree.ts';
import { filesOf } from '../projects/versions.ts';
import type { Project } from '../store/schema.ts';
import { dataFiles } from './export-data.ts';
import { exportFolder } from './select.ts';
import { type SuppliedDeps, suppliedFiles } from './supplied.ts';
import type { ZipFile } from './zip.ts';

interface ExportDeps extends SuppliedDeps {
  addresses: Addresses;
}

/** What a version with a backend still needs from this server. It is never written into the app's own files. */
export async function backendNeed({ store, addresses }: ExportDeps, project: Project, version: number) {
  if (!(await definitionOf(await filesOf(store, project, version)))) return undefined;
  const backendUrl = addresses.appUrl(project.slug);
  const when = project.publishedVersion === null ? ' once the app is published' : '';
  const message = `This app's records, users and uploads stay on this server. To run it elsewhere, build it with VITE_BACKEND_URL=${backendUrl}, which answers${when} under the published version's rules.`;
  return { backendUrl, message };
}

const dataGuide = `
\`live\` and \`preview\` hold each stage's data.

- \`records/NAME.jsonl\`: one record on each line, with removed fields and collections too.
- \`uploads/\`: the files. A record's file field has its \`path\`, from the stage's folder.
- \`users.jsonl\`: the app's users, without passwords or tokens.
`;

/** A version's files, then ours in a folder that an import leaves out, so that pushing it all back changes nothing. */
export async function* exportFiles(
  deps: ExportDeps,
  project: Project,
  version: number,
  withData = false,
): AsyncGenerator<ZipFile> {
  const need = await backendNeed(deps, project, version);
  const hasOurs = need !== undefined || withData;
  for await (const file of eachFile(await filesOf(deps.store, project, version))) {
    // A zip cannot hold a path twice, so an app's own files in our folder move aside.
    const [path, content] = file;
    yield [hasOurs && path.startsWith(`${exportFolder}/`) ? `${exportFolder}/project/${path}` : path, content];
  }
  for (const [path, content] of await suppliedFiles(deps, project, version)) yield [path, content];
  if (!hasOurs) return;

  const about = `${need ? `${need.message}\n\n` : ''}An import leaves this folder out.\n${withData ? dataGuide : ''}`;
  yield [`${exportFolder}/README.md`, Buffer.from(`# About this export\n\n${about}`)];
  if (!withData) return;
  // People's data must not end up in a repository along with the code.
  yield [`${exportFolder}/.gitignore`, Buffer.from('*\n')];
  for await (const [path, content] of dataFiles(deps.store, project)) yield [`${exportFolder}/${path}`, content];
}
