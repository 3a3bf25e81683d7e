import { expect, test } from 'vitest';
import { read, setUp, write } from './harness.js';

const long = 'A long line of a long file. '.repeat(700);

test.each([
  ['anthropic', 'prompt is too long: 210000 tokens > 200000 maximum'],
  ['openai', 'Your input exceeds the context window of this model.'],
  ['google', 'The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).'],
  ['openai-compatible', "This model's maximum context length is 4096 tokens."],
])('%s: a conversation that is refused as too long is trimmed, and goes on', async (provider, message) => {
  const { model, requests, files, run } = await setUp(provider);
  const calls = [write('long.md', long), read('long.md'), write('a.ts', 'x')];
  const replies = [...calls.map((call) => ({ signature: 'signed', calls: [call] })), { text: 'Done.' }];
  model.answer(({ text }) => (text.length > 8000 ? { status: 400, message } : replies.shift()));
  expect(await run()).toMatchObject({ ok: true, usage: { modelCalls: 4 } });
  expect(files['a.ts']).toBe('x');
  expect(requests.at(-1).text).toMatch(/Greet the café\.[\s\S]*Changed so far: long\.md/);
});

test('a conversation is kept within its room before any provider refuses it', async () => {
  const { model, requests, files, run } = await setUp('openai-compatible');
  files['long.md'] = long;
  model.script(...Array(8).fill({ calls: [read('long.md')] }), { text: 'Done.' });
  expect((await run({ limits: { room: 70_000 } })).ok).toBe(true);
  expect(Math.max(...requests.map(({ text }) => text.length))).toBeLessThan(73_000);
  expect(requests.at(-1).lastText).toContain(long);
});

test('a context that holds nothing ends in a sentence', async () => {
  const { model, requests, run } = await setUp('openai-compatible');
  model.answer({ status: 400, message: 'The context length is 10 tokens.' });
  expect((await run()).reason).toContain('larger context');
  expect(requests).toHaveLength(2);
});

test('Anthropic is asked to cache the prefix and the ends of this request and the last, and no more', async () => {
  const { model, requests, run } = await setUp('anthropic');
  model.script(...Array(4).fill({ calls: Array(12).fill(read('src/App.tsx')) }), { text: 'Done.' });
  await run();
  for (const [index, { body }] of requests.entries()) {
    expect(body.system.at(-1).cache_control).toEqual({ type: 'ephemeral' });
    expect(body.messages.at(-1).content.at(-1).cache_control).toEqual({ type: 'ephemeral' });
    const lastEnd = (requests[index - 1]?.body.messages.length ?? 1) - 1;
    expect(body.messages[lastEnd].content.at(-1).cache_control).toEqual({ type: 'ephemeral' });
    expect(JSON.stringify(body).match(/cache_control/g)).toHaveLength(index === 0 ? 2 : 3);
  }
});

test.each(['reasoning', 'reasoning_content'])('a compatible server that sends %s gets that back', async (field) => {
  const { model, requests, run } = await setUp('openai-compatible');
  const deltas = [{ [field]: 'Read it ' }, { [field]: 'first.' }];
  model.script({ deltas, calls: [read('src/App.tsx')] }, { text: 'Done.' });
  await run();
  expect(requests[1].body.messages.find(({ role }) => role === 'assistant')).toEqual({
    role: 'assistant',
    content: null,
    tool_calls: [expect.anything()],
    [field]: 'Read it first.',
  });
});

test("OpenAI gets the project's cache key", async () => {
  const { model, requests, run } = await setUp('openai');
  model.script({ text: 'Done.' });
  await run();
  expect(requests[0].body.prompt_cache_key).toBe('corner-cafe');
});
