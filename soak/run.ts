import { setTimeout as sleep } from 'node:timers/promises';
import { type App, createApp } from './app.ts';
import { audit, isAtRest } from './audit.ts';
import { createCaller } from './caller.ts';
import { kindsOfWork, work } from './client.ts';
import { startMarkingModel } from './model.ts';
import { seededRandom } from './random.ts';
import type { Report } from './report.ts';
import type { Installation, Setup } from './setups.ts';
import { comesTrue, isAllAnswered } from './waiting.ts';

export interface Options {
  faults: number;
  seed: number;
  source?: boolean;
}

const accounts = 5;
const appsInAccount = 5;
const clientsOfApp = 2;
export const clients = accounts * appsInAccount * clientsOfApp;

/** An edit whose node died is taken over within a minute, and then has to be made. */
const settlingSeconds = 90;

async function createApps(installation: Installation): Promise<App[]> {
  const ofAccount = async (_: unknown, account: number) => {
    const caller = createCaller(installation, await installation.nodes[0].createKey(`team${account}@example.com`));
    const apps: App[] = [];
    while (apps.length < appsInAccount) apps.push(await createApp(caller, `Soak ${account} ${apps.length}`));
    return apps;
  };
  return (await Promise.all(Array.from({ length: accounts }, ofAccount))).flat();
}

async function causeFaults(installation: Installation, { faults, seed }: Options, report: Report): Promise<void> {
  const random = seededRandom(seed, 'faults');
  const changes = () =>
    report.counted('Acknowledged', 'changes over MCP') + report.counted('Acknowledged', 'changes over REST');
  for (let fault = 1; fault <= faults; fault++) {
    // On a slow machine, faults by the clock alone would strike servers that have not got back to work.
    const before = changes();
    await Promise.all([sleep(random.between(500, 2500)), comesTrue(10, () => changes() > before)]);
    report.count('Faults', await installation.strike(random));
    if (fault % 10 === 0) console.error(`  ${fault} faults so far`);
  }
  await installation.calm();
}

export async function soak(setup: Setup, options: Options, report: Report): Promise<void> {
  const { seed, source = false } = options;
  await using stack = new AsyncDisposableStack();
  const { settings } = stack.use(await startMarkingModel(seed));
  const installation = await setup({ source, settings, report }, stack);
  const apps = await createApps(installation);

  const stop = new AbortController();
  const working = Array.from({ length: clients }, (_, number) => {
    const app = apps[number % apps.length] as App;
    const random = seededRandom(seed, `client ${number}`);
    return work({ number, app, publishes: number < apps.length, random }, report, stop.signal);
  });
  await Promise.all([causeFaults(installation, options, report).finally(() => stop.abort()), ...working]);

  await comesTrue(settlingSeconds, async () => {
    if (!isAllAnswered()) return false;
    for (const app of apps) if (!(await isAtRest(app))) return false;
    return true;
  });
  for (const app of apps) await audit(app, report);
  const missing = kindsOfWork.filter((kind) => report.counted('Acknowledged', kind) === 0);
  if (report.counted('Audited', 'runs that landed') === 0) missing.push('runs that landed');
  for (const kind of missing) report.violation('work of every kind got done', `There were no ${kind}.`);
}
