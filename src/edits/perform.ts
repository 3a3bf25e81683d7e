import { limits } from '../core/limits.ts';
import { log } from '../core/log.ts';
import { Refusal } from '../core/refusal.ts';
import { clip, textOf } from '../core/text.ts';
import { readOne, sortedEntries } from '../core/tree.ts';
import type { CheckDeps } from '../hosting/inspect.ts';
import { saveThumbnail } from '../hosting/pictures.ts';
import type { ProjectDeps } from '../projects/deps.ts';
import type { Draft } from '../projects/draft.ts';
import { saveVersion } from '../projects/save.ts';
import { filesOf } from '../projects/versions.ts';
import { requireRoom } from '../store/quotas.ts';
import type { Project, Run } from '../store/schema.ts';
import { noModel } from './admit.ts';
import { budgetRefusal, spendTokens } from './budget.ts';
import { openDraft, type RunDraft } from './draft.ts';
import { sourcesOf } from './element-sources.ts';
import { checkDraft, type Verdict } from './ending-check.ts';
import { guideFor } from './guide.ts';
import { type Journal, openJournal, readCheckpoint } from './journal.ts';
import { inOwnersTerms, type ModelDeps, readyModel } from './model-choice.ts';
import { assetChanges, loadPictures } from './pictures.ts';
import { earlierEdits, elementOf, endRun, type Outcome } from './runs.ts';
import type { AgentOutcome, AgentPicture, AgentTask, AgentTool } from './types.ts';

export interface EditDeps extends ProjectDeps, ModelDeps, Pick<CheckDeps, 'checker'> {
  /** Handed in from above, because the tools are the public operations. */
  toolsFor(project: Project, draft: Draft, signal: AbortSignal): AgentTool[];
}

interface Attempt {
  run: Run;
  project: Project;
  draft: RunDraft;
  journal: Journal;
  pictures: AgentPicture[];
  /** Of the draft as it was when the model last ended its turn. None while it is the same as the project. */
  verdict?: Verdict;
}

async function pointedAt({ run, draft }: Attempt): Promise<AgentTask['element']> {
  const element = elementOf(run);
  if (!element) return undefined;
  const { tag, text, selector, classes, path } = element;
  // A page may show a value from `.env`.
  const shown = {
    tag,
    text: draft.hide(text),
    selector: draft.hide(selector),
    classes: draft.hide(classes),
    path: draft.hide(path),
  };
  return { ...shown, sources: await sourcesOf(element, await draft.files()) };
}

async function taskOf(deps: EditDeps, attempt: Attempt, signal: AbortSignal): Promise<AgentTask> {
  const { run, project, draft, journal, pictures } = attempt;
  const { db } = deps.store;
  return {
    instruction: run.prompt,
    pictures,
    element: await pointedAt(attempt),
    projectId: project.id,
    projectName: project.name,
    knowledge: project.knowledge,
    guide: guideFor(draft.revision().tree),
    earlierEdits: await earlierEdits(db, project.id),
    files: sortedEntries(draft.revision().tree).map(([path, { bytes }]) => ({ path, bytes })),
    async readText(path) {
      const files = await draft.files();
      const ref = files.tree.get(path);
      return ref && textOf(await readOne(files.read, ref.hash));
    },
    tools: deps.toolsFor(project, draft, signal),
    changedFiles: () => draft.changedFiles().filter((changed) => !pictures.some(({ path }) => path === changed)),
    async verify() {
      attempt.verdict = draft.changedFiles().length > 0 ? await checkDraft(deps, project.id, draft, signal) : undefined;
      if (!attempt.verdict) return [];
      const { checks, problems } = attempt.verdict;
      journal.report({ type: 'checks', ...checks, problems });
      return problems;
    },
    report: journal.report,
    budgetSpent: async () => (await budgetRefusal(db, project.userId))?.message,
    spend: (tokens) => spendTokens(db, project.userId, tokens),
    save(state) {
      const saved = draft.saved();
      return journal.save({ state, draft: saved.draft }, saved.contents);
    },
  };
}

async function finish({ store }: EditDeps, { run, project, draft, verdict }: Attempt, result: AgentOutcome) {
  if (!result.ok || !verdict) {
    const outcome: Outcome = result.ok
      ? { ...result, version: project.version, changedFiles: [] }
      : { ...result, code: 'edit_failed' };
    await endRun(store.db, run, outcome);
    return;
  }

  const { checks, thumbnail } = verdict;
  if (checks.build !== 'passed' || checks.browser === 'failed') throw new Error('The agent left a failing draft.');
  const { build } = await draft.built();
  const version = project.version + 1;
  const message = clip(run.prompt.trim().replace(/\s+/g, ' '), 200);
  await saveVersion(store, project, { revision: draft.revision(), build, message }, async (transaction) => {
    const ended = await endRun(transaction, run, { ...result, version, changedFiles: draft.changedFiles(), checks });
    if (!ended) throw new Refusal('conflict', 'The edit was stopped before it could be saved.');
  });
  if (!thumbnail) return;
  await saveThumbnail(store, project.id, version, thumbnail).catch((error) =>
    log.warn({ err: error, runId: run.id }, 'could not save a thumbnail'),
  );
}

/** One attempt at a run, from its last checkpoint: the model works on a draft, which lands as one version or not at all. */
export async function performRun(deps: EditDeps, run: Run, signal: AbortSignal): Promise<void> {
  const { store } = deps;
  const model = await readyModel(deps);
  if (!model) throw noModel();
  const project = await store.db
    .selectFrom('projects')
    .selectAll()
    .where('id', '=', run.projectId)
    .executeTakeFirstOrThrow();
  const checkpoint = await readCheckpoint(store.db, run.id);
  // The storage may have filled while the run waited for its turn.
  if (!checkpoint) await requireRoom(store.db, store.quotas, project.userId, { bytes: limits.freeBytesForEdit });
  const journal = openJournal(store, run);
  const draft = await openDraft(deps, project, checkpoint?.draft, (paths) => journal.report({ type: 'files', paths }));
  const pictures = await loadPictures(store, run.id, (await filesOf(store, project)).tree);
  const assets = assetChanges(pictures);
  if (!checkpoint && assets.length > 0) await draft.change(assets);
  const attempt: Attempt = { run, project, draft, journal, pictures };

  // The model SDK is large, and many installations never call it.
  const { runAgent } = await import('./agent/agent.ts');
  const result = await runAgent(await taskOf(deps, attempt, signal), {
    model: run.model === 'auto' ? model : { ...model, models: [run.model] },
    signal,
    resumeFrom: checkpoint?.state,
  }).finally(journal.flush);
  await finish(deps, attempt, result.ok ? result : { ...result, reason: inOwnersTerms(model, result.reason) });
}
