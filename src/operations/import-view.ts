import { z } from 'zod';
import type { Imported } from '../transfer/import.ts';
import type { Context } from './operation.ts';
import { newVersion, viewNewVersion } from './project-view.ts';

export const importView = {
  projectId: z.string(),
  ...newVersion,
  changed: z.boolean().describe('False if the files were the same, so that no version was made.'),
  notes: z.array(z.string()).describe('What is worth knowing about the app, and is not a problem.'),
};

export const viewImport = ({ addresses }: Context, imported: Imported) => ({
  projectId: imported.project.id,
  ...viewNewVersion(addresses, imported),
  changed: imported.changed,
  notes: imported.notes,
});
