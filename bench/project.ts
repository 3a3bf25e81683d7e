import type { Problem } from '../src/core/problem.ts';
import type { Change } from '../src/projects/changes.ts';
import { type Edit, editedPath } from './apps/edits.ts';
import { type AppFiles, starterFiles } from './apps/files.ts';
import { type Assets, createVisitor, textOfKind } from './preview.ts';
import { timed } from './scenario.ts';
import type { Server } from './server.ts';

export interface Project {
  /** The preview as the project was created. */
  assets: Assets;
  /** Times an edit until its preview has arrived. Throws if the preview lacks the edit. */
  apply(edit: Edit): Promise<{ value: Assets; ms: number }>;
}

interface Changed {
  working: boolean;
  problems: Problem[];
  previewUrl: string;
}

export async function createProject(server: Server, files: AppFiles): Promise<Project> {
  const { project } = await server.tool<{ project: { id: string } }>('create_project', { name: 'Benchmark' });
  const visit = createVisitor();
  async function change(changes: Change[]): Promise<Assets> {
    const result = await server.tool<Changed>('change_files', { project_id: project.id, changes });
    if (!result.working) throw new Error(`The app does not build: ${JSON.stringify(result.problems)}`);
    return visit(result.previewUrl);
  }

  const leftOver = Object.keys(starterFiles).filter((path) => !(path in files));
  return {
    assets: await change([
      ...leftOver.map((path) => ({ path, delete: true })),
      ...Object.entries(files).map(([path, content]) => ({ path, content })),
    ]),
    async apply({ content, inScripts, inStyles }) {
      const result = await timed(() => change([{ path: editedPath, content }]));
      const scripts = textOfKind(result.value, '.js');
      const missing = inScripts.find((pattern) => !pattern.test(scripts));
      if (missing) throw new Error(`The preview's scripts lack ${missing}.`);
      if (!textOfKind(result.value, '.css').includes(inStyles)) throw new Error(`The preview's CSS lacks ${inStyles}.`);
      return result;
    },
  };
}
