import { expect, test } from 'vitest';
import { modelProviders } from '../../src/core/model-settings.ts';
import { read, setUp } from './harness.js';

test.each(modelProviders)('the scripted %s server refuses a call that has no result', async (provider) => {
  const { model, requests, run } = await setUp(provider);
  model.script({ calls: [read('src/App.tsx')] }, { text: 'Done.' });
  await run();
  const { path, headers, body } = requests[1];
  (body.messages ?? body.input ?? body.contents).pop();
  const { 'content-length': _, ...rest } = headers;
  const response = await fetch(new URL(path, model.url), { method: 'POST', headers: rest, body: JSON.stringify(body) });
  expect(response.status).toBe(400);
  expect((await response.json()).error.message).toContain('matching result');
});
