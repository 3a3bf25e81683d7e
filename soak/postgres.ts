import { execFile, execFileSync, spawnSync } from 'node:child_process';
import { chownSync, globSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { freePort } from './ports.ts';

/** Debian keeps these programs off the path. */
const program = (name: string) => globSync(`/usr/lib/postgresql/*/bin/${name}`).sort().at(-1) ?? name;

/** Postgres refuses to run as root. */
function ordinaryUser() {
  const idOf = (flag: string) => Number(execFileSync('id', [flag, 'postgres']));
  return process.getuid?.() === 0 ? { uid: idOf('-u'), gid: idOf('-g') } : undefined;
}

/** A new Postgres server on loopback, removed when disposed of or when this process exits. */
export async function startPostgres() {
  const user = ordinaryUser();
  const port = await freePort();
  const folder = mkdtempSync(join(tmpdir(), 'setherion-soak-postgres-'));
  if (user) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder };
  const run = (name: string, ...args: string[]) => promisify(execFile)(program(name), ['-D', folder, ...args], options);
  function remove(): void {
    process.off('exit', remove);
    spawnSync(program('pg_ctl'), ['-D', folder, '-m', 'immediate', 'stop'], options);
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
  process.on('exit', remove);

  const start = () =>
    run('pg_ctl', '-l', 'log', '-w', '-o', `-p ${port} -k ${folder} -c listen_addresses=127.0.0.1`, 'start');
  await run('initdb', '-U', 'setherion', '-A', 'trust', '-E', 'UTF8', '--locale=C', '--no-sync');
  await start();
  return {
    url: `postgres://setherion@127.0.0.1:${port}/postgres`,
    /** `immediate` is a crash: the next start recovers from the write-ahead log. */
    async restart(mode: 'fast' | 'immediate') {
      await run('pg_ctl', '-m', mode, '-w', 'stop');
      await start();
    },
    [Symbol.dispose]: remove,
  };
}
