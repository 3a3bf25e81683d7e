import { availableParallelism, cpus, loadavg, totalmem } from 'node:os';
import { Command } from 'commander';
import type { Row, Scenario } from './scenario.ts';
import { calls } from './scenarios/calls.ts';
import { changeScenarios } from './scenarios/changes.ts';
import { data } from './scenarios/data.ts';
import { live } from './scenarios/live.ts';
import { memory } from './scenarios/memory.ts';
import { ping } from './scenarios/ping.ts';
import { scaleScenarios } from './scenarios/scale.ts';
import { serving } from './scenarios/serving.ts';
import { start } from './scenarios/start.ts';
import { waitingEdits } from './scenarios/waiting-edits.ts';
import { type Server, startServer } from './server.ts';

const scenarios: Scenario[] = [
  ...changeScenarios,
  ping,
  live,
  memory,
  waitingEdits,
  data,
  ...scaleScenarios,
  calls,
  serving,
  start,
];
const known = scenarios.map(({ name }) => name);

interface Options {
  quick?: boolean;
  source?: boolean;
}

function describeMachine(): string {
  const hardware = `${cpus()[0]?.model.trim()}, ${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GB`;
  const software = `${process.platform} ${process.arch}, Node ${process.versions.node}`;
  return `${hardware}, ${software}. Load average at the start: ${loadavg()[0]?.toFixed(1)}.`;
}

function lineOf(scenario: string, { measure, ours, baseline = '', ratio = '', target }: Row): string {
  const verdict = target ? [target.text, target.met ? 'Yes' : '**No**'] : ['', ''];
  return `| ${[`\`${scenario}\``, measure, ours, baseline, ratio, ...verdict].join(' | ')} |`;
}

async function runScenario(scenario: Scenario, { quick = false, source = false }: Options): Promise<void> {
  await using servers = new AsyncDisposableStack();
  const another = async (settings = {}): Promise<Server> => servers.use(await startServer({ source, settings }));
  for await (const row of scenario.run({ server: await another(), startServer: another, quick, source })) {
    console.log(lineOf(scenario.name, row));
    if (row.target?.met === false) process.exitCode = 1;
  }
}

async function benchmark(names: string[], options: Options, command: Command): Promise<void> {
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) command.error(`There is no scenario "${unknown}": choose from ${known.join(', ')}.`);
  if (options.quick) console.log('A quick run takes too few samples for its figures to mean anything.\n');
  console.log(`${describeMachine()}\n`);
  console.log('| Scenario | Measure | Setherion | Baseline | Ratio | Target | Met |\n|---|---|---|---|---|---|---|');
  for (const scenario of scenarios.filter(({ name }) => names.length === 0 || names.includes(name))) {
    await runScenario(scenario, options).catch((error: Error) => {
      console.error(`${scenario.name} did not finish. ${error.message}`);
      process.exitCode = 1;
    });
  }
}

await new Command('npm run bench --')
  .description('Measures Setherion against its targets, and prints a Markdown table.')
  .argument('[scenarios...]', `any of ${known.join(', ')}; all by default`)
  .option('--quick', 'take few samples, to see that the scenarios run')
  .option('--source', 'run the server from src rather than dist')
  .action(benchmark)
  .parseAsync();
