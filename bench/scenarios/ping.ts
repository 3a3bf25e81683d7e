import { createEditor, editKinds } from '../apps/edits.ts';
import { tailwind4App } from '../apps/tailwind4.ts';
import { createProject } from '../project.ts';
import { milliseconds, percentile, type Scenario, timed } from '../scenario.ts';

export const ping: Scenario = {
  name: 'ping',
  async *run({ server, quick }) {
    const project = await createProject(server, await tailwind4App(300));
    const nextEdit = createEditor();
    const times: Promise<number>[] = [];
    // On a timer rather than one after another, so that a stall counts for every ping that it holds up.
    const timer = setInterval(() => {
      const answered = timed(() => server.mcp('ping')).then(({ ms }) => ms);
      times.push(answered.catch(() => Number.POSITIVE_INFINITY));
    }, 10);
    try {
      for (let round = 0; round < (quick ? 1 : 15); round++)
        for (const kind of editKinds) await project.apply(nextEdit(kind));
    } finally {
      clearInterval(timer);
    }
    const p99 = percentile(await Promise.all(times), 0.99);
    yield {
      measure: `p99 of ${times.length} pings during builds`,
      ours: milliseconds(p99),
      target: { text: 'Under 50 ms', met: p99 < 50 },
    };
  },
};
