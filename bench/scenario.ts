import type { Server } from './server.ts';

/** One line of the report. */
export interface Row {
  measure: string;
  ours: string;
  baseline?: string;
  ratio?: string;
  target?: { text: string; met: boolean };
}

export interface Run {
  /** A new installation, used by this scenario alone. */
  server: Server;
  /** Starts another, which is stopped with the first. */
  startServer(settings?: Record<string, string>): Promise<Server>;
  /** Few samples and projects: shows that a scenario runs, and measures nothing worth quoting. */
  quick: boolean;
  /** Whether commands run from src rather than dist. */
  source: boolean;
}

export interface Scenario {
  name: string;
  run(run: Run): AsyncIterable<Row>;
}

/** The nearest-rank percentile, for a share between 0 and 1. */
export function percentile(samples: number[], share: number): number {
  const value = samples.toSorted((a, b) => a - b)[Math.ceil(samples.length * share) - 1];
  if (value === undefined) throw new Error('Nothing was measured.');
  return value;
}

export async function timed<Value>(work: () => Promise<Value>): Promise<{ value: Value; ms: number }> {
  const start = performance.now();
  const value = await work();
  return { value, ms: performance.now() - start };
}

export const milliseconds = (ms: number) => `${ms.toFixed(ms < 100 ? 1 : 0)} ms`;
