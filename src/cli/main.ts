import { Command } from 'commander';
import { productVersion } from '../core/package-root.ts';
import { Refusal } from '../core/refusal.ts';
import { loadEnvironment, readSettings } from '../core/settings.ts';
import type { PushFlags } from './client/push.ts';
import type { KeyFlags } from './key.ts';

const environment = () => loadEnvironment(process.cwd());
const settings = () => readSettings(environment());

// A reader such as `head` may leave early. The command still finishes its work.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

// Each command loads its own code, so that none pays for another's.
const program = new Command('setherion')
  .description('A self-hosted AI app builder. Settings are SETHERION_* variables, or a .env file.')
  .version(productVersion)
  .showHelpAfterError('Run "setherion --help" for the commands.');

program
  .command('serve')
  .description('run the server (the default)')
  .action(async () => {
    // Read first, so that a bad setting is named without the wait for the server's code.
    const chosen = settings();
    await (await import('./serve.ts')).serve(chosen);
  });

program
  .command('key')
  .description('manage API keys')
  .command('create')
  .description("print a new API key: the owner's, or another account's")
  .option('--email <email>', 'the account, which is made if it is new')
  .option('--name <name>', 'what the account page calls the key', 'Command line')
  .option('--read-only', 'let the key call the reading operations only')
  .action(async (flags: KeyFlags) => (await import('./key.ts')).printNewKey(settings(), flags));

program
  .command('password-link')
  .description("print a one-time link that sets a password: the owner's, or another account's")
  .option('--email <email>', 'the account, which the link makes if it is new')
  .action(async ({ email }: { email?: string }) =>
    (await import('./password-link.ts')).printPasswordLink(settings(), email),
  );

program
  .command('push')
  .description('make a folder or a zip a project, or its next version')
  .argument('<dir>', 'the folder or zip')
  .option('--project <id>', 'the project, if it is not the one that the folder remembers')
  .option('--publish', 'make the version live')
  .option('--allow-wider-access', 'publish even if that opens existing records to more people')
  .option('--force', 'replace files that were changed on the server too')
  .option('--json', 'print the result as JSON')
  .action(async (source: string, flags: PushFlags) => (await import('./client/push.ts')).push(source, flags));

program
  .command('pull')
  .description("write a project's files to a folder")
  .argument('<id>', 'the project')
  .argument('<dir>', 'the folder, which is made if it is new')
  .option('--force', 'replace files that were changed in the folder too')
  .action(async (id: string, folder: string, flags: { force?: boolean }) =>
    (await import('./client/pull.ts')).pull(id, folder, flags),
  );

program
  .command('backup')
  .description('write the whole installation to one file, while the server runs or not')
  .argument('<file>', 'the file; an earlier backup there is replaced')
  .action(async (file: string) => (await import('./backup.ts')).backup(settings(), file));

program
  .command('restore')
  .description('fill an empty data folder or Postgres database from a backup')
  .argument('<file>', 'the backup')
  .option('--replace', 'erase the installation that is there')
  .action(async (file: string, flags: { replace?: boolean }) =>
    (await import('./restore.ts')).restore(settings(), file, flags),
  );

program
  .command('doctor')
  .description('check the settings and the machine, and say what to fix')
  .action(async () => (await import('./doctor.ts')).doctor(environment));

try {
  const words = process.argv.slice(2);
  await program.parseAsync(words.length > 0 ? words : ['serve'], { from: 'user' });
} catch (error) {
  console.error(error instanceof Refusal ? error.message : `Setherion stopped on an error of its own: ${error}`);
  process.exitCode = 1;
}
