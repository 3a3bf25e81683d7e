import { execFileSync } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { createEditor } from '../apps/edits.ts';
import { tailwind3App } from '../apps/tailwind3.ts';
import { tailwind4App } from '../apps/tailwind4.ts';
import { createProject } from '../project.ts';
import type { Scenario } from '../scenario.ts';

const restSeconds = 15;

/** The resident megabytes of a process and all that descend from it. */
export function residentMegabytes(root: number): number {
  const processes = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number));
  const family = new Set<number | undefined>([root]);
  for (const member of family) for (const [pid, parent] of processes) if (parent === member) family.add(pid);
  return processes.reduce((sum, [pid, , kilobytes = 0]) => sum + (family.has(pid) ? kilobytes / 1024 : 0), 0);
}

export const memory: Scenario = {
  name: 'memory',
  async *run({ server, quick }) {
    const count = quick ? 3 : 200;
    for (let seed = 1; seed <= count; seed++) {
      const project = await createProject(server, await (seed % 10 ? tailwind4App(30, seed) : tailwind3App(seed)));
      await project.apply(createEditor(seed)('class'));
    }
    yield {
      measure: `After ${count} projects changed in turn`,
      ours: `${residentMegabytes(server.pid).toFixed(0)} MB`,
    };
    await setTimeout(quick ? 0 : restSeconds * 1000);
    const megabytes = residentMegabytes(server.pid);
    yield {
      measure: 'At rest',
      ours: `${megabytes.toFixed(0)} MB`,
      target: { text: 'Under 600 MB', met: megabytes < 600 },
    };
  },
};
