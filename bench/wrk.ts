import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { percentile, type Row } from './scenario.ts';
import { scratchFolder } from './scratch.ts';

/** One request to loopback, under the address's host name. It is a POST if it has a body. */
export interface Load {
  url: URL;
  headers: Record<string, string>;
  body?: string;
}

/** A generator in Node is slower than nginx, and would make it look slower than it is. */
async function rateUnder({ url, headers, body }: Load, seconds: number): Promise<number> {
  const script = join(scratchFolder('wrk'), 'request.lua');
  writeFileSync(script, body ? `wrk.method = "POST"\nwrk.body = [==[${body}]==]` : '');
  const { stdout } = await promisify(execFile)('wrk', [
    ...['--threads', '1', '--connections', '16', '--duration', `${seconds}s`, '--script', script],
    ...Object.entries({ Host: url.host, ...headers }).flatMap(([name, value]) => ['--header', `${name}: ${value}`]),
    `http://127.0.0.1:${url.port}${url.pathname}`,
  ]);
  if (/Non-2xx|Socket errors/.test(stdout)) throw new Error(`Requests to ${url} failed: ${stdout}`);
  return Number(/Requests\/sec: +([\d.]+)/.exec(stdout)?.[1]);
}

/** The median rate of each load. They take turns, so that a busy moment of the machine slows them all. */
export async function ratesInTurns<Loads extends Load[]>(loads: [...Loads], quick: boolean) {
  const sides = loads.map((load) => ({ load, rates: [] as number[] }));
  for (const { load } of sides) await rateUnder(load, quick ? 1 : 3);
  for (let round = 0; round < (quick ? 1 : 5); round++) {
    for (const { load, rates } of sides) rates.push(await rateUnder(load, quick ? 1 : 2));
  }
  return sides.map(({ rates }) => percentile(rates, 0.5)) as { [Side in keyof Loads]: number };
}

export function rateRow(measure: string, ours: number, peer: { name: string; rate: number }, least: number): Row {
  const whole = (rate: number) => Math.round(rate).toLocaleString('en');
  return {
    measure,
    ours: `${whole(ours)} a second`,
    baseline: `${whole(peer.rate)}, ${peer.name}`,
    ratio: `${(ours / peer.rate).toFixed(2)}×`,
    target: { text: `At least ${least}×`, met: ours >= least * peer.rate },
  };
}
