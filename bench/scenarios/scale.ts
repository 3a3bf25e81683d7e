import { operations } from '../../src/operations/catalogue.ts';
import type { Engine } from '../../src/store/schema.ts';
import { callsOn } from '../scale/calls.ts';
import { timeTransfer, timeUpkeep } from '../scale/commands.ts';
import { fill, gatherStatistics } from '../scale/fill.ts';
import { appOf, heavyApp, type Size, zipOf } from '../scale/inputs.ts';
import { engines, install } from '../scale/installation.ts';
import { startModel } from '../scale/model.ts';
import { milliseconds, percentile, type Run, type Scenario, timed } from '../scenario.ts';
import { residentMegabytes } from './memory.ts';

const small: Size = { projects: 10, files: 20, versions: 10 };
const large: Size = { projects: 100_000, files: 2000, versions: 10_000 };
const engineNames = { sqlite: 'SQLite', postgres: 'Postgres' };

/** A slow call gets fewer samples. */
const sampling = { most: 9, milliseconds: 300 };

/** The milliseconds of each operation, through MCP if it is a tool and then REST, and of each command. */
type Times = Map<string, number[]>;

async function timeAll(run: Run, engine: Engine, size: Size): Promise<Times> {
  await using owned = new AsyncDisposableStack();
  const model = owned.use(await startModel());
  const installation = await install(owned, run, engine);
  const { rest, server, db } = installation;
  const file = await zipOf(appOf(size.files, 'first'));
  const { projectId } = await rest<{ projectId: string }>('import_project', { file });
  await fill(db, projectId, size);
  if (engine === 'postgres') await gatherStatistics(db);

  const calls = callsOn(installation, projectId, size, model.url);
  const times: Times = new Map();
  let turn = 0;
  for (const [name, prepare] of calls) {
    const isTool = operations.some((operation) => operation.name === name && operation.tool);
    const medians: number[] = [];
    for (const door of isTool ? (['mcp', 'rest'] as const) : (['rest'] as const)) {
      const samples: number[] = [];
      const deadline = performance.now() + (run.quick ? 0 : sampling.milliseconds);
      do {
        const args = await prepare(++turn, door);
        const { value, ms } = await timed(() =>
          (door === 'mcp' ? server.tool : rest)<{ working?: boolean }>(name, args),
        );
        if (value.working === false) throw new Error(`${name} left an app that does not build.`);
        samples.push(ms);
      } while (samples.length < sampling.most && performance.now() < deadline);
      medians.push(percentile(samples, 0.5));
    }
    times.set(`\`${name}\`, ${isTool ? 'MCP / REST' : 'REST'}`, medians);
  }
  const transfer = await timeTransfer(run, installation, appOf(size.files, 'pushed'));
  for (const [name, ms] of Object.entries({ ...transfer, ...(await timeUpkeep(owned, run, installation)) })) {
    times.set(`\`setherion ${name}\``, [ms]);
  }
  return times;
}

const scale: Scenario = {
  name: 'scale',
  async *run(run) {
    const larger = run.quick ? { projects: 100, files: 40, versions: 100 } : large;
    const results: { engine: Engine; small: Times; large: Times }[] = [];
    for (const engine of engines) {
      results.push({ engine, small: await timeAll(run, engine, small), large: await timeAll(run, engine, larger) });
    }
    for (const measure of results[0]?.small.keys() ?? []) {
      const cell = (size: 'small' | 'large') =>
        results
          .map((result) => `${engineNames[result.engine]} ${result[size].get(measure)?.map(milliseconds).join(' / ')}`)
          .join(', ');
      const sum = (times: Times) => (times.get(measure) ?? []).reduce((a, b) => a + b);
      const ratio = results.map((result) => `${(sum(result.large) / sum(result.small)).toFixed(1)}×`).join(', ');
      yield { measure, ours: cell('large'), baseline: cell('small'), ratio };
    }
  },
};

const largeImport: Scenario = {
  name: 'large-import',
  async *run(run) {
    const megabytes = run.quick ? 2 : 100;
    for (const engine of engines) {
      await using owned = new AsyncDisposableStack();
      const installation = await install(owned, run, engine);
      let peak = 0;
      const watching = setInterval(() => {
        peak = Math.max(peak, residentMegabytes(installation.server.pid));
      }, 100);
      owned.defer(() => clearInterval(watching));
      const times = await timeTransfer(run, installation, heavyApp(megabytes, 'heavy'));
      yield {
        measure: `${megabytes} MB on ${engineNames[engine]}`,
        ours: `Push ${milliseconds(times.push)}, pull ${milliseconds(times.pull)}, peak ${peak.toFixed(0)} MB`,
      };
    }
  },
};

export const scaleScenarios = [scale, largeImport];
