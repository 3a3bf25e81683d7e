import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startModel } from '../support/model/server.js';
import { commandLine, scratchFolder } from '../support/process.js';
import { repliesFor, solutions } from './solutions.js';

const command = [process.execPath, join(import.meta.dirname, '../../eval/main.ts')];

test.for([
  [[], /^There is no model to evaluate: set SETHERION_MODEL.*\n$/],
  [['one-wrod'], /^There is no task "one-wrod": choose from one-word, .*\n$/],
])('%j is refused in a sentence', async ([args, sentence]) => {
  const { run } = await commandLine({ command });
  expect(await run(args)).toMatchObject({ code: 1, stdout: '', stderr: expect.stringMatching(sentence) });
});

test("it reports the named tasks with their cost, and leaves the user's data alone", async () => {
  const model = await startModel();
  onTestFinished(model.close);
  const usage = { input: 100, cached: 40, output: 7 };
  model.script(...repliesFor(solutions['one-word']).map((reply) => ({ ...reply, usage })), { status: 401 });
  const temporary = scratchFolder();
  const { run, installation } = await commandLine({ command, env: { ...model.env, TMPDIR: temporary } });

  const { code, stdout, stderr } = await run(['one-word', 'counter', '--json'], {
    SETHERION_DATABASE_URL: 'postgres:///never_opened?host=/nonexistent',
  });

  expect(code, stderr).toBe(0);
  const cost = { modelCalls: 2, inputTokens: 200, cachedInputTokens: 80, outputTokens: 14 };
  expect(JSON.parse(stdout)).toMatchObject({
    models: [model.env.SETHERION_MODEL],
    total: { tasks: 2, passed: 1, ...cost, seconds: expect.any(Number) },
    results: [
      { task: 'one-word', passed: true, ...cost },
      { task: 'counter', passed: false, reason: expect.stringContaining('Check SETHERION_MODEL_KEY') },
    ],
  });
  expect(stderr).toMatch(/^Total +1 of 2 +2 +200 +80 +14 +\d+\.\d$/m);
  expect(readdirSync(installation.dataDir)).toEqual(['cache']);
  expect(readdirSync(temporary).filter((name) => name.startsWith('setherion'))).toEqual([]);
});
