import { stripVTControlCharacters } from 'node:util';
import type { Usage } from '../src/edits/types.ts';
import type { Judge } from './browser.ts';
import type { Api } from './server.ts';
import type { Task } from './task.ts';

export const counts = ['modelCalls', 'inputTokens', 'cachedInputTokens', 'outputTokens'] as const;

export interface Result extends Pick<Usage, (typeof counts)[number]> {
  task: string;
  passed: boolean;
  reason?: string;
  /** Spent in edits, without setting up and judging. */
  seconds: number;
}

interface Run {
  ok: boolean;
  status: 'running' | 'done';
  runId: string;
  error?: string;
  summary?: string;
  changedFiles?: string[];
  usage?: Usage;
}

export async function createStartingApp(api: Api, { name, files }: Task) {
  const { project } = await api<{ project: { id: string; previewUrl: string } }>('/projects', { name });
  if (files) {
    const changes = Object.entries(files).map(([path, content]) => ({ path, content }));
    await api(`/projects/${project.id}/changes`, { changes });
  }
  return project;
}

async function edit(api: Api, projectId: string, prompt: string): Promise<Run> {
  const edits = `/projects/${projectId}/edits`;
  let run = await api<Run>(edits, { prompt, wait: 0 });
  while (run.status === 'running') run = await api<Run>(`${edits}/${run.runId}?wait=50`);
  return run;
}

/** Playwright's message goes on to a long log, whose first line says what it waited for. */
const reasonOf = ({ message }: Error) =>
  stripVTControlCharacters(message)
    .replace(/\s*Call log:\s*-/, '')
    .split('\n', 1)[0];

export async function runTask(api: Api, judge: Judge, task: Task): Promise<Result> {
  const project = await createStartingApp(api, task);
  const cost = { modelCalls: 0, inputTokens: 0, cachedInputTokens: 0, outputTokens: 0, seconds: 0 };
  let answer = '';
  let before = 0;
  try {
    for (const [index, instruction] of task.instructions.entries()) {
      const isLast = index === task.instructions.length - 1;
      if (isLast && task.measure) before = await judge.withPage(project.previewUrl, task.measure);
      const started = performance.now();
      const run = await edit(api, project.id, instruction);
      cost.seconds += (performance.now() - started) / 1000;
      for (const count of counts) cost[count] += run.usage?.[count] ?? 0;
      if (!run.ok) throw new Error(run.error);
      if (task.changesNothing && run.changedFiles?.length) {
        throw new Error(`It was only a question, but ${run.changedFiles.join(', ')} changed.`);
      }
      answer = run.summary ?? '';
    }
    await judge.withPage(project.previewUrl, (page) => task.judge({ page, answer, before }));
    return { task: task.name, passed: true, ...cost };
  } catch (error) {
    return { task: task.name, passed: false, reason: reasonOf(error as Error), ...cost };
  }
}
