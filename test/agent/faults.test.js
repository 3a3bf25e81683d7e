import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { modelProviders } from '../../src/core/model-settings.ts';
import { read, setUp, write } from './harness.js';

let printers;
beforeEach(() => {
  printers = [vi.spyOn(process, 'emitWarning'), ...['log', 'warn', 'error'].map((name) => vi.spyOn(console, name))];
});
afterEach(() => {
  const printed = printers.flatMap((printer) => printer.mock.calls);
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
  expect(printed).toEqual([]);
});

function fillShell(url) {
  for (const name of ['OPENAI', 'ANTHROPIC', 'GOOGLE_GENERATIVE_AI', 'AI_GATEWAY']) {
    vi.stubEnv(`${name}_API_KEY`, 'from-the-shell');
    vi.stubEnv(`${name}_AUTH_TOKEN`, 'from-the-shell');
    vi.stubEnv(`${name}_BASE_URL`, `${url}/from-the-shell`);
  }
}

describe.each(modelProviders)('%s', (provider) => {
  const calls = [write('lost.ts', 'x')];

  test.each([
    ['429', { status: 429, headers: { 'retry-after': '0' } }, { retryMs: 600_000 }],
    ['500', { status: 500 }],
    ['529', { status: 529 }],
    ['a broken stream', { broken: true, calls }],
    ['a stream that ends early', { truncated: true, text: 'I have', calls }],
    ['an empty stream', { truncated: true }],
    ['a stalled stream', { stall: true, calls }, { stallMs: 500 }],
  ])('retries after %s, and runs nothing from it', async (_, fault, limits) => {
    const { model, files, run } = await setUp(provider);
    model.script(fault);
    model.answer(() => ({ text: 'Done.' }));
    expect(await run({ limits })).toMatchObject({ ok: true, summary: 'Done.', usage: { modelCalls: 1 } });
    expect(Object.keys(files)).toEqual(['src/App.tsx']);
  });

  test('moves to the next model, and stays with it', async () => {
    const { model, requests, run } = await setUp(provider);
    model.script(...Array(3).fill({ status: 503 }), { calls: [read('src/App.tsx')] }, { text: 'Done.' });
    expect(await run({ settings: { models: ['down', 'up'] } })).toMatchObject({ ok: true, usage: { model: 'up' } });
    expect(requests.map((request) => request.model)).toEqual(['down', 'down', 'down', 'up', 'up']);
  });

  test.each(['wrong-secret', 'wrong-secret ', 'wrong-secret\nx', 'wrong-secret…'])(
    'names the setting, not the key %j',
    async (key) => {
      const { requests, run } = await setUp(provider);
      const { reason } = await run({ settings: { key } });
      expect(reason).toContain('Check SETHERION_MODEL_KEY');
      expect(reason).not.toContain('wrong-secret');
      expect(requests.length).toBeLessThan(2);
    },
  );

  test('names the address when the path is wrong or nothing listens', async () => {
    const { model, run } = await setUp(provider);
    expect((await run({ settings: { url: `${model.url}/wrong` } })).reason).toMatch(/HTTP 404.*SETHERION_MODEL_URL/);
    await model.close();
    expect((await run()).reason).toMatch(/could not be reached.*SETHERION_MODEL_URL/);
  });

  test.each([{ stall: true, text: 'I am' }, { until: new Promise(() => {}) }])(
    'aborts its request (%#)',
    async (reply) => {
      const { model, requests, run } = await setUp(provider);
      const controller = new AbortController();
      const reason = new Error('Cancelled.');
      model.script(() => {
        setTimeout(() => controller.abort(reason), 30);
        return reply;
      });
      await expect(run({ signal: controller.signal })).rejects.toBe(reason);
      await expect.poll(() => requests.map(({ aborted }) => aborted)).toEqual([true]);
    },
  );

  test("sends none of the shell's keys, even with no key of its own", async () => {
    const { model, requests, run } = await setUp(provider, { key: '' });
    fillShell(model.url);
    model.answer(() => ({ text: 'Done.' }));
    expect((await run({ settings: { key: 'ours' } })).ok).toBe(true);
    expect((await run({ settings: { key: undefined } })).ok).toBe(true);
    expect(JSON.stringify(requests)).not.toContain('from-the-shell');
  });
});

test.each([
  ['anthropic', 'https://api.anthropic.com/v1/messages'],
  ['openai', 'https://api.openai.com/v1/responses'],
  ['google', 'https://generativelanguage.googleapis.com/v1beta/models/m:streamGenerateContent?alt=sse'],
])("%s has its own default address, not the shell's", async (provider, address) => {
  const { model, run } = await setUp(provider);
  fillShell(model.url);
  const fetch = vi.fn(async () => new Response('', { status: 401 }));
  vi.stubGlobal('fetch', fetch);
  await run({ settings: { url: undefined, models: ['m'] } });
  expect(fetch.mock.calls.map(([url]) => String(url))).toEqual([address]);
});

test('a compatible server with no key gets no authorization header', async () => {
  const { model, requests, run } = await setUp('openai-compatible', { key: '' });
  model.script({ text: 'Done.' });
  expect((await run({ settings: { key: undefined } })).ok).toBe(true);
  expect(requests[0].headers).not.toHaveProperty('authorization');
});

test('OpenAI is told to store nothing', async () => {
  const { model, requests, run } = await setUp('openai');
  model.script({ text: 'Done.' });
  await run();
  expect(requests[0].body.store).toBe(false);
});

test('gives each cause when every model fails, without waiting out a long Retry-After', async () => {
  const { model, requests, run } = await setUp('openai-compatible');
  model.script({ status: 429, headers: { 'retry-after': '3600' } }, { status: 401, message: 'Bad key sk-ab****wxyz.' });
  const { reason } = await run({ settings: { models: ['one', 'two'] } });
  expect(reason).toMatch(/one answered with HTTP 429.*two answered with HTTP 401 \("Bad key \[key\]\."\)/);
  expect(requests).toHaveLength(2);
});

test('a cancel ends the pause between attempts', async () => {
  const { model, run } = await setUp('openai-compatible');
  const controller = new AbortController();
  model.script(() => {
    setTimeout(() => controller.abort('cancelled'), 100);
    return { status: 429, headers: { 'retry-after': '600' } };
  });
  await expect(run({ signal: controller.signal, limits: { longestPauseMs: 600_000 } })).rejects.toBe('cancelled');
});

test.each(['UNEXPECTED_TOOL_CALL', 'MALFORMED_RESPONSE'])("Google's %s is blamed on the model", async (finish) => {
  const { model, run } = await setUp('google');
  model.answer(() => ({ finish }));
  expect(await run()).toMatchObject({ ok: false, reason: expect.stringContaining('could not be read') });
});
