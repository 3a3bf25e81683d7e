import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { type Run, timed } from '../scenario.ts';
import { adopt, scratchFolder } from '../scratch.ts';
import { spawnSetherion } from '../server.ts';
import { type Files, folderOf } from './inputs.ts';
import { emptyStorage, type Installation } from './installation.ts';

async function command({ source }: Run, settings: object, ...args: string[]): Promise<string> {
  const child = spawnSetherion(args, scratchFolder('command'), { source, settings });
  await using _ = adopt(child);
  const [output, errors, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  if (code !== 0) throw new Error(`setherion ${args[0]} failed: ${errors}${output}`);
  return output;
}

/** The milliseconds of pushing these files as a new project, and of pulling it into an empty folder. */
export async function timeTransfer(run: Run, { environment }: Installation, files: Files) {
  const folder = folderOf(files);
  const push = await timed(() => command(run, environment, 'push', folder, '--json'));
  const { projectId } = JSON.parse(push.value) as { projectId: string };
  const pull = await timed(() => command(run, environment, 'pull', projectId, scratchFolder('pulled')));
  return { push: push.ms, pull: pull.ms };
}

/** The milliseconds of each command that opens the installation itself. `serve` starts on what `restore` made. */
export async function timeUpkeep(owned: AsyncDisposableStack, run: Run, { environment, engine }: Installation) {
  const time = async (settings: object, ...args: string[]) => (await timed(() => command(run, settings, ...args))).ms;
  const backup = join(scratchFolder('backup'), 'backup');
  const restored = await emptyStorage(owned, engine);
  const times = {
    'key create': await time(environment, 'key', 'create'),
    'password-link': await time(environment, 'password-link'),
    doctor: await time(environment, 'doctor'),
    backup: await time(environment, 'backup', backup),
    restore: await time(restored, 'restore', backup),
  };
  const serve = await timed(async () => {
    const child = spawnSetherion(['serve'], scratchFolder('command'), { source: run.source, settings: restored });
    owned.use(adopt(child));
    for await (const chunk of child.stdout.iterator({ destroyOnReturn: false })) if (/MCP address/.test(chunk)) return;
    throw new Error(`setherion serve failed: ${await text(child.stderr)}`);
  });
  return { ...times, serve: serve.ms };
}
