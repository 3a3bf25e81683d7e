import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'setherion-bench-')));
const children = new Set<ChildProcess>();

process.once('exit', () => {
  for (const child of children) child.kill('SIGKILL');
  rmSync(root, { recursive: true, force: true, maxRetries: 5 });
});

// Exiting, unlike dying of the signal, ends the children and removes their folders.
process.on('SIGINT', () => process.exit(130)).on('SIGTERM', () => process.exit(143));

/** An empty folder that lasts as long as this process. */
export const scratchFolder = (name: string) => mkdtempSync(join(root, `${name}-`));

/** Ends a child when disposed of, or when this process exits. */
export function adopt(child: ChildProcess): AsyncDisposable {
  children.add(child);
  const exited = once(child, 'exit').then(() => children.delete(child));
  return {
    async [Symbol.asyncDispose]() {
      child.kill();
      await exited;
    },
  };
}
