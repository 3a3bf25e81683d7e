import { Argument, Command, InvalidArgumentError } from 'commander';
import { createReport } from './report.ts';
import { clients, type Options, soak } from './run.ts';
import { setups } from './setups.ts';

type SetupName = keyof typeof setups;

const known = Object.keys(setups) as SetupName[];

function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

async function soakAll(names: SetupName[], options: Options): Promise<void> {
  for (const name of names.length > 0 ? names : known) {
    console.log(`${name}: ${clients} clients, ${options.faults} faults, seed ${options.seed}`);
    const report = createReport();
    const started = Date.now();
    const cutShort = await soak(setups[name], options, report).catch((error: Error) => error);
    const hasFailed = cutShort !== undefined || report.violations.length > 0;
    console.log(report.lines(!cutShort).join('\n'));
    if (cutShort) console.log(`  The run did not finish. ${cutShort.message}`);
    console.log(`${name} ${hasFailed ? 'FAILED' : 'passed'} in ${Math.round((Date.now() - started) / 1000)} s\n`);
    if (hasFailed) process.exitCode = 1;
  }
}

await new Command('npm run soak --')
  .description('Works Setherion while its servers are killed and paused, and checks that nothing was lost.')
  .addArgument(new Argument('[setups...]', 'both by default; cluster needs nginx and Postgres').choices(known))
  .option('--faults <number>', 'how many faults each setup gets', wholeNumber, 50)
  .option('--seed <number>', 'draws other faults and calls', wholeNumber, 1)
  .option('--source', 'run the servers from src rather than dist')
  .action(soakAll)
  .parseAsync();
// Requests that were given up on may still be open.
process.exit();
