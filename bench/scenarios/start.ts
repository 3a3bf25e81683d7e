import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { milliseconds, percentile, type Scenario, timed } from '../scenario.ts';
import { adopt, scratchFolder } from '../scratch.ts';
import { spawnSetherion } from '../server.ts';
import { residentMegabytes } from './memory.ts';

const idleSeconds = 5;

export const start: Scenario = {
  name: 'start',
  async *run({ startServer, quick }) {
    const folder = scratchFolder('start');
    const first = await startServer({ SETHERION_DATA_DIR: folder });
    await first[Symbol.asyncDispose]();
    // The same port keeps the first server's client good for every later one.
    const launch = { source: false, settings: { SETHERION_PORT: first.address.port } };

    async function startAndAsk() {
      const child = spawnSetherion(['serve'], folder, launch);
      const running = adopt(child);
      for await (const output of child.stdout.iterator({ destroyOnReturn: false })) {
        if (String(output).includes('is running')) break;
      }
      await first.tool('list_projects', {});
      return { ...running, pid: Number(child.pid) };
    }

    const starts: number[] = [];
    const bareStarts: number[] = [];
    for (let round = 0; round < (quick ? 3 : 15); round++) {
      const { value: server, ms } = await timed(startAndAsk);
      await server[Symbol.asyncDispose]();
      starts.push(ms);
      bareStarts.push((await timed(() => once(spawn(process.execPath, ['-e', '0']), 'exit'))).ms);
    }
    const [ours, bare] = [percentile(starts, 0.5), percentile(bareStarts, 0.5)];
    yield {
      measure: 'From the command to its first answer',
      ours: milliseconds(ours),
      baseline: `${milliseconds(bare)}, \`node -e 0\``,
      ratio: `${(ours / bare).toFixed(1)}×`,
      target: { text: 'Under 15×', met: ours < 15 * bare },
    };

    await using idle = await startAndAsk();
    await setTimeout(quick ? 0 : idleSeconds * 1000);
    const megabytes = residentMegabytes(idle.pid);
    yield {
      measure: 'Idle after that',
      ours: `${megabytes.toFixed(0)} MB`,
      target: { text: 'Under 150 MB', met: megabytes < 150 },
    };
  },
};
