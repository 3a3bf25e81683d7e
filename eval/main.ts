import { Command } from 'commander';
import { Refusal } from '../src/core/refusal.ts';
import { loadEnvironment, readSettings } from '../src/core/settings.ts';
import { openJudge } from './browser.ts';
import { header, resultLines, totalLine, totalOf } from './report.ts';
import { type Result, runTask } from './run-task.ts';
import { startThrowawayServer } from './server.ts';
import { tasksNamed } from './tasks/index.ts';

async function evaluate(names: string[], { json }: { json?: boolean }): Promise<void> {
  const tasks = tasksNamed(names);
  const { model, browser } = readSettings(loadEnvironment(process.cwd()));
  if (!model) {
    throw new Refusal('unavailable', 'There is no model to evaluate: set SETHERION_MODEL, as docs/models.md shows.');
  }
  // With --json the table still shows progress, but away from standard output.
  const show = json ? console.error : console.log;
  const results: Result[] = [];

  const server = await startThrowawayServer({ model, browser });
  try {
    const judge = await openJudge({ port: server.port, browser });
    try {
      show(`Model: ${model.models.join(', ')} (${model.provider})\n\n${header}`);
      for (const task of tasks) {
        const result = await runTask(server.api, judge, task);
        results.push(result);
        show(resultLines(result));
      }
    } finally {
      await judge.close();
    }
  } finally {
    await server.close();
  }

  show(totalLine(results));
  const { provider, models } = model;
  if (json) console.log(JSON.stringify({ provider, models, total: totalOf(results), results }, null, 2));
}

// Exiting, unlike dying of the signal, removes the server's folder and ends its browsers.
process.on('SIGINT', () => process.exit(130)).on('SIGTERM', () => process.exit(143));

try {
  await new Command('npm run eval --')
    .description('Has the model in SETHERION_MODEL do editing tasks, and judges each in a browser.')
    .argument('[tasks...]', 'the tasks to run; all by default')
    .option('--json', 'print the report as JSON')
    .action(evaluate)
    .parseAsync();
} catch (error) {
  console.error(error instanceof Refusal ? error.message : `The evaluation stopped on an error of its own: ${error}`);
  process.exitCode = 1;
}
