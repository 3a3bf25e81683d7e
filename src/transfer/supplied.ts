import { missingClientFiles } from '../build/fixes/backend-client.ts';
import { eachFile, refOf, type Tree } from '../core/tree.ts';
import type { ProjectDeps } from '../projects/deps.ts';
import { filesOf, pinsOf } from '../projects/versions.ts';
import type { Project } from '../store/schema.ts';

export type SuppliedDeps = Pick<ProjectDeps, 'store' | 'builder'>;

const mayImportClient = /\/(backend|SignInForm)\b/;

/** The starter's files that a pushed version imports and lacks. The build has them here, and needs them elsewhere. */
export async function suppliedFiles({ store, builder }: SuppliedDeps, project: Project, version: number) {
  const { tree, read } = await filesOf(store, project, version);
  const missing = missingClientFiles(tree);
  if (missing.size === 0) return [];
  const scripts = new Map(tree.entries().filter(([path]) => /\.(m?[jt]sx?|html)$/.test(path)));
  // Only a build knows what an import leads to, and most apps can be spared one.
  for await (const [, content] of eachFile({ tree: scripts, read })) {
    if (!mayImportClient.test(new TextDecoder().decode(content))) continue;
    const { fixes = [] } = await builder.build({ files: tree, read, pins: await pinsOf(store, project, version) });
    return fixes
      .filter(({ path }) => missing.has(path))
      .map(({ path, content }) => [path, Buffer.from(content)] as const);
  }
  return [];
}

/** Whether `next` differs from the project's files only by what its export added. */
export async function addsOnlySupplied(deps: SuppliedDeps, project: Project, next: Tree, changed: string[]) {
  const missing = missingClientFiles((await filesOf(deps.store, project)).tree);
  if (!changed.every((path) => missing.has(path))) return false;
  const supplied = new Map(await suppliedFiles(deps, project, project.version));
  return changed.every((path) => {
    const content = supplied.get(path);
    return content && refOf(content).hash === next.get(path)?.hash;
  });
}
