import { describe, expect, test } from 'vitest';
import { modelProviders } from '../../src/core/model-settings.ts';
import { read, setUp, write } from './harness.js';

describe.each(modelProviders)('%s', (provider) => {
  test('runs calls in order, then gives the last text and the usage', async () => {
    const { model, requests, files, id, run } = await setUp(provider);
    const text = 'Olá, "café" ☕\r\n';
    model.script(
      { text: 'On it.', calls: [write('a.ts', text), read('a.ts')], usage: { input: 100, output: 20 } },
      { text: ' Greeted the café 👋\n', usage: { input: 150, cached: 90, output: 5 } },
    );
    expect(await run()).toEqual({
      ok: true,
      summary: 'Greeted the café 👋',
      usage: { model: id, modelCalls: 2, inputTokens: 250, cachedInputTokens: 90, outputTokens: 25 },
    });
    expect(files['a.ts']).toBe(text);
    expect(requests[0].tools).toEqual(['read_file', 'change_files']);
    expect(requests[1].toolResults).toEqual([
      { name: 'change_files', text: '{"changed":["a.ts"]}' },
      { name: 'read_file', text: JSON.stringify({ text }) },
    ]);
    expect(requests[0].system).toContain('Apps are written in React.');
    expect(requests[1].system).toBe(requests[0].system);
  });

  test('carries reasoning signatures between steps', async () => {
    const { model, requests, run } = await setUp(provider);
    const calls = [read('src/App.tsx')];
    model.script({ signature: 'first', calls }, { signature: 'second', calls }, { text: 'Done.' });
    await run();
    expect(requests[2].signatures).toEqual(['first', 'second']);
  });

  test('goes on from every saved state, and asks for no finished step again', async () => {
    const { model, requests, key, run } = await setUp(provider);
    const saved = [];
    model.script({ signature: 'signed', text: 'Reading.', calls: [read('src/App.tsx')] });
    model.answer(() => ({ text: 'Done.' }));
    const outcome = await run({ task: { save: async (state) => saved.push(JSON.stringify(state)) } });
    expect(saved).toHaveLength(3);
    for (const state of saved) expect(await run({ resumeFrom: JSON.parse(state) })).toEqual(outcome);
    expect(requests.slice(2).map(({ body }) => body)).toEqual([requests[1].body, requests[1].body]);
    expect(saved.join()).not.toContain(key);
  });

  test('hands back a refusal and an unknown tool as results', async () => {
    const { model, requests, run } = await setUp(provider);
    model.script({ calls: [read('gone.ts'), { name: 'run_shell' }] }, { text: 'Done.' });
    expect((await run()).ok).toBe(true);
    expect(requests[1].toolResults.map(({ text }) => text)).toEqual([
      expect.stringContaining('There is no gone.ts.'),
      expect.stringContaining('There is no tool named run_shell. Use one of: read_file, change_files.'),
    ]);
  });

  test('tells the model of arguments that do not parse', async () => {
    const { model, requests, files, run } = await setUp(provider);
    model.script({ calls: [{ name: 'change_files', input: '{"path":"a.ts","text":' }] }, { text: 'Done.' });
    expect((await run()).ok).toBe(true);
    expect(requests[1].lastText).toContain('not valid JSON');
    expect(Object.keys(files)).toEqual(['src/App.tsx']);
  });

  test.each(['Done.', '', '\n'])('has problems repaired after a turn that ends in %j', async (text) => {
    const { model, requests, run } = await setUp(provider);
    const fix = { text: '\n\n', calls: [write('a.ts', 'fine')] };
    model.script({ calls: [write('a.ts', 'BROKEN')] }, { text }, fix, { text: 'Fixed.' });
    expect(await run()).toMatchObject({ ok: true, summary: 'Fixed.' });
    expect(requests[2].lastText).toContain('a.ts:1: BROKEN is not defined.');
  });

  describe.each([
    ['length', 'token limit'],
    ['content-filter', 'content filter'],
  ])('a reply that ends with %s', (finish, cause) => {
    test('has none of its calls run', async () => {
      const { model, requests, files, run } = await setUp(provider);
      const calls = [write('whole.ts', 'x'), { name: 'change_files', input: '{"path":"half' }];
      model.script({ finish, calls }, { calls: [write('small.ts', 'x')] }, { text: 'Done.' });
      expect((await run()).ok).toBe(true);
      expect(Object.keys(files)).toEqual(['src/App.tsx', 'small.ts']);
      expect(requests[1].lastText).toContain(cause);
    });

    test('is never a finished turn', async () => {
      const { model, requests, run } = await setUp(provider);
      model.answer(() => ({ finish, text: 'I have' }));
      expect(await run()).toMatchObject({ ok: false, reason: expect.stringContaining(cause) });
      expect(requests).toHaveLength(3);
    });
  });
});

test('fails with the first problems once the repairs are used up', async () => {
  const { model, requests, run } = await setUp('openai-compatible');
  model.script({ calls: [...'abcde'].map((name) => write(`${name}.ts`, 'BROKEN')) });
  model.answer(() => ({ text: 'All tested.' }));
  const { ok, reason } = await run();
  expect(ok).toBe(false);
  expect(reason).toMatch(/a\.ts:1: BROKEN.*c\.ts:1: BROKEN is not defined\.; and 2 more/);
  expect(requests).toHaveLength(5);
});

test('stops at the cap on steps', async () => {
  const { model, requests, run } = await setUp('openai-compatible');
  model.answer(() => ({ calls: [read('src/App.tsx')] }));
  expect(await run({ limits: { steps: 4 } })).toMatchObject({ ok: false, reason: expect.stringContaining('4 steps') });
  expect(requests).toHaveLength(4);
});

test('stops at the cap on time', async () => {
  const { model, run } = await setUp('openai-compatible');
  model.answer(() => ({ stall: true }));
  const outcome = await run({ limits: { totalMs: 100 } });
  expect(outcome).toMatchObject({ ok: false, reason: expect.stringContaining('had not finished after') });
});

test.each([
  ['', 'The model finished without a summary.'],
  ['🙂'.repeat(2001), `${'🙂'.repeat(1999)}…`],
])('gives a summary of a usable length (%#)', async (text, summary) => {
  const { model, run } = await setUp('openai-compatible');
  model.script({ text });
  expect(await run()).toMatchObject({ ok: true, summary });
});

test("keeps a tool's crash from the model, and rejects with it", async () => {
  const { model, requests, run } = await setUp('openai-compatible');
  const crash = new Error('The disk is full.');
  const tool = { name: 'crash', description: '', inputSchema: { type: 'object' }, call: () => Promise.reject(crash) };
  model.script({ calls: [{ name: 'crash' }] });
  await expect(run({ task: { tools: [tool] } })).rejects.toBe(crash);
  expect(requests).toHaveLength(1);
});
