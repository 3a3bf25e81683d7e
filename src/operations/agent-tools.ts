import type { AgentTool } from '../edits/types.ts';
import type { Draft } from '../projects/draft.ts';
import type { Project } from '../store/schema.ts';
import changeFiles from './catalogue/change-files.ts';
import getGuide from './catalogue/get-guide.ts';
import inspectApp from './catalogue/inspect-app.ts';
import listFiles from './catalogue/list-files.ts';
import readFile from './catalogue/read-file.ts';
import searchFiles from './catalogue/search-files.ts';
import { type Context, inputSchemaOf, type Services } from './operation.ts';

/** The editing model's tools: the public ones, bound to one project and its draft. */
export function agentTools(services: Services, project: Project, draft: Draft, signal: AbortSignal): AgentTool[] {
  const context: Context = {
    ...services,
    caller: { userId: project.userId, credential: 'edit', readOnly: false },
    door: 'agent',
    signal: () => signal,
    draft,
  };
  return [listFiles, readFile, searchFiles, changeFiles, inspectApp, getGuide].map(
    ({ name, description, endpoint }) => {
      const { project_id: takesProject, ...input } = endpoint.input;
      const bound = takesProject ? { project_id: project.id } : {};
      return {
        name,
        description,
        inputSchema: inputSchemaOf(input),
        call: (args) => endpoint.call({ ...(args as object), ...bound }, context),
      };
    },
  );
}
