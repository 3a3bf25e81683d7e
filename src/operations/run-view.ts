import { z } from 'zod';
import type { Addresses } from '../core/addresses.ts';
import { browserNotRun } from '../edits/ending-check.ts';
import { outcomeOf } from '../edits/runs.ts';
import type { Project, Run } from '../store/schema.ts';
import { fitting } from './paging.ts';
import { liveNote, problem } from './project-view.ts';

export const runId = z.string().default('latest').describe('The runId from edit_project, or "latest".');

export const runView = {
  ok: z.boolean().describe('False when the edit failed or was cancelled.'),
  status: z.enum(['running', 'done']),
  runId: z.string(),
  projectId: z.string(),
  message: z.string().optional(),
  replayed: z.literal(true).optional(),
  code: z.enum(['edit_failed', 'edit_cancelled']).optional(),
  error: z.string().optional(),
  version: z.int().optional(),
  summary: z.string().optional().describe("The model's own account. The other fields come from what the server did."),
  changedFiles: z.array(z.string()).optional(),
  checks: z
    .object({
      build: z.enum(['passed', 'not-run']),
      browser: z.enum(['passed', 'not-run']),
      reason: z.string().optional().describe('Why the browser check was not run.'),
      routes: z.array(z.string()).describe('The addresses that rendered.'),
      notChecked: z.array(z.object({ path: z.string(), reason: z.string() })),
      fixes: z.array(problem).describe('What the server put right with no model call.'),
    })
    .optional(),
  usage: z
    .object({
      model: z.string(),
      modelCalls: z.int(),
      inputTokens: z.int(),
      cachedInputTokens: z.int(),
      outputTokens: z.int(),
    })
    .optional(),
  previewUrl: z.string().optional(),
  publishedVersion: z.int().nullable().optional(),
};

export function viewRun(addresses: Addresses, project: Project, run: Run): z.output<z.ZodObject<typeof runView>> {
  const identity = { status: run.status, runId: run.id, projectId: run.projectId };
  const outcome = outcomeOf(run);
  if (!outcome) {
    const message =
      'Still editing. The edit goes on by itself, so do not send it again: call edit_status with this runId in about a minute, and repeat until its status is "done".';
    return { ok: true, ...identity, message };
  }
  if (!outcome.ok) {
    const error =
      outcome.code === 'edit_cancelled'
        ? 'The edit is done and was cancelled, so the project is as it was.'
        : `The edit is done and failed, so the project is as it was. ${outcome.reason}`;
    return {
      ok: false,
      ...identity,
      code: outcome.code,
      error,
      usage: outcome.usage ?? (run.usage ? JSON.parse(run.usage) : undefined),
    };
  }
  const { version, summary, changedFiles, usage } = outcome;
  const changed = changedFiles.length > 0;
  const checks = outcome.checks ?? browserNotRun('not-run', 'No file changed.');
  const message = [!changed && 'Nothing changed: the model only answered.', liveNote(project, version)]
    .filter(Boolean)
    .join(' ');
  return {
    ok: true,
    ...identity,
    version,
    summary,
    changedFiles: fitting(changedFiles, 15_000),
    checks: {
      ...checks,
      build: changed ? 'passed' : 'not-run',
      browser: checks.browser === 'passed' ? 'passed' : 'not-run',
      notChecked: fitting(checks.notChecked, 4000),
      fixes: fitting(checks.fixes, 6000),
    },
    usage,
    previewUrl: addresses.appUrl(project.previewLabel),
    publishedVersion: project.publishedVersion,
    ...(message && { message }),
  };
}
