import type { ModelSettings } from '../core/model-settings.ts';
import { describeProblem } from '../core/problem.ts';
import { Refusal } from '../core/refusal.ts';
import { clip, textOf } from '../core/text.ts';
import { readOne, sortedEntries } from '../core/tree.ts';
import type { ProjectDeps } from '../projects/deps.ts';
import type { Draft } from '../projects/draft.ts';
import { saveVersion } from '../projects/save.ts';
import type { Project, Run } from '../store/schema.ts';
import { noModel } from './admit.ts';
import { openDraft } from './draft.ts';
import { readGuide } from './guide.ts';
import { endRun, type Outcome } from './runs.ts';
import type { AgentTool } from './types.ts';

export interface EditDeps extends ProjectDeps {
  model?: ModelSettings;
  /** Handed in from above, because the tools are the public operations. */
  toolsFor(project: Project, draft: Draft, signal: AbortSignal): AgentTool[];
}

/** One attempt at a run: the model works on a draft, which lands as one version or not at all. */
export async function performRun(deps: EditDeps, run: Run, signal: AbortSignal): Promise<void> {
  const { store, model } = deps;
  if (!model) throw noModel();
  const project = await store.db
    .selectFrom('projects')
    .selectAll()
    .where('id', '=', run.projectId)
    .executeTakeFirstOrThrow();
  const draft = await openDraft(deps, project);
  const files = await draft.files();

  // The model SDK is large, and many installations never call it.
  const { runAgent } = await import('./agent/agent.ts');
  const result = await runAgent(
    {
      instruction: run.prompt,
      projectName: project.name,
      knowledge: project.knowledge,
      guide: readGuide('overview'),
      files: sortedEntries(files.tree).map(([path, { bytes }]) => ({ path, bytes })),
      async readText(path) {
        const ref = files.tree.get(path);
        return ref && textOf(await readOne(files.read, ref.hash));
      },
      tools: deps.toolsFor(project, draft, signal),
      verify: async () => draft.pending()?.build.problems ?? [],
    },
    { model: run.model === 'auto' ? model : { ...model, models: [run.model] }, signal },
  );

  const pending = draft.pending();
  if (!result.ok || !pending) {
    const outcome: Outcome = result.ok
      ? { ...result, version: project.version, changedFiles: [] }
      : { ...result, code: 'edit_failed' };
    await endRun(store.db, run, outcome);
    return;
  }

  const { revision, build, changedFiles } = pending;
  if (!build.site)
    throw new Error(`The agent left a draft that does not build: ${build.problems.map(describeProblem)}`);
  const message = clip(run.prompt.trim().replace(/\s+/g, ' '), 200);
  await saveVersion(store, project, { revision, build, message }, async (transaction) => {
    const ended = await endRun(transaction, run, { ...result, version: project.version + 1, changedFiles });
    if (!ended) throw new Refusal('conflict', 'The edit was stopped before it could be saved.');
  });
}
