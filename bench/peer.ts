import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { adopt } from './scratch.ts';

/** Runs a server of bench/peers, which prints its port once it listens. */
export async function startPeer(name: string, folder: string): Promise<AsyncDisposable & { port: number }> {
  const script = join(import.meta.dirname, 'peers', `${name}.ts`);
  const child = spawn(process.execPath, [script, folder], { stdio: ['ignore', 'pipe', 'inherit'] });
  const running = adopt(child);
  for await (const line of createInterface(child.stdout)) return { ...running, port: Number(line) };
  throw new Error(`The ${name} server did not start: see its message above.`);
}
