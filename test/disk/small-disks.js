import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';

// Each disk holds `folder`. `prefix()` goes before a command that uses it, and `seenAt` is where the test finds it.

const diskBytes = 48 * 2 ** 20;

const mountAt = (folder, then) => [
  '-rm',
  'sh',
  '-c',
  `mount -t tmpfs -o size=${diskBytes} tmpfs "$0" && ${then}`,
  folder,
];

export const canMount = (folder) => spawnSync('unshare', mountAt(folder, 'true')).status === 0;

/** A file system in a namespace of its own, which needs no root and cannot outlast the test. */
export async function smallFileSystem(folder) {
  const holder = spawn('unshare', mountAt(folder, 'echo && exec cat'));
  onTestFinished(() => holder.kill());
  await once(holder.stdout, 'data');
  const seenAt = `/proc/${holder.pid}/root${folder}`;
  const filler = join(seenAt, 'filler');
  return {
    seenAt,
    prefix: () => ['nsenter', '-t', String(holder.pid), '-U', '-m', '--preserve-credentials', `--wd=${folder}`],
    fill: () => expect(() => writeFileSync(filler, Buffer.alloc(diskBytes))).toThrow('ENOSPC'),
    makeRoom: () => rmSync(filler),
  };
}

/** A limit on the size of files. It holds from a command's start, so making room takes a restart. */
export function fileSizeLimit(folder) {
  let blocks = 8192;
  return {
    seenAt: folder,
    needsRestart: true,
    prefix: () => ['sh', '-c', `ulimit -f ${blocks} && exec "$@"`, 'sh'],
    fill() {},
    makeRoom() {
      blocks = 'unlimited';
    },
  };
}
