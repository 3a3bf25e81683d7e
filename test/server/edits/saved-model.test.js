import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { openKey, sealKey } from '../../../src/edits/model-key.ts';
import { editWith, headingEdit } from '../../support/edits.js';
import { startModel } from '../../support/model/server.js';
import { signInOwner } from '../../support/person.js';
import { startSetherion } from '../../support/server.js';
import { everythingStored } from '../../support/stored.js';

const key = 'made-up-model-key';
const ready = { calls: [{ name: 'report_ready', input: { word: 'ready' } }] };

async function modelService(options) {
  const model = await startModel(options);
  onTestFinished(model.close);
  return model;
}

async function installation(provider = 'openai-compatible', env = {}) {
  const model = await modelService({ provider });
  const server = { ...(await startSetherion(env)), model };
  onTestFinished(server.close);
  const owner = await signInOwner(server);
  const models = [model.env.SETHERION_MODEL];
  return {
    server,
    model,
    owner,
    save: async (more) => (await owner.rest('POST', '/model', { provider, models, url: model.url, ...more })).json,
    read: async (account = owner) => (await account.rest('GET', '/model')).json,
    trial: async () => (await owner.rest('POST', '/model/test', {})).json.results,
  };
}

test('a saved model edits at once, its key is stored sealed, and removing it stops edits', async () => {
  const { server, model, owner, save, read } = await installation();
  const app = await server.owner.project();
  expect(await app.refused('edit_project', { instruction: 'Say open.' })).toContain("studio's Model page");

  const saved = await save({ key: ` ${key}\n`, url: ` ${model.url}/ ` });
  expect(saved).toMatchObject({ ready: true, source: 'saved', hasKey: true, url: model.url });
  expect(JSON.stringify([saved, await everythingStored(server)])).not.toContain(key);
  expect(await read(await server.newAccount())).toEqual({ ok: true, ready: true, models: saved.models });

  const { run } = await editWith(server, app, headingEdit('Open'));
  expect(run).toMatchObject({ ok: true, version: 2 });
  const { days } = (await owner.rest('GET', '/model/usage')).json;
  expect(days).toHaveLength(30);
  expect(days.reduce((sum, { tokens }) => sum + tokens, 0)).toBe(run.usage.inputTokens + run.usage.outputTokens);
  expect((await editWith(server, app, [{ status: 401 }])).run.error).toContain('Check the key.');

  await owner.rest('DELETE', '/model');
  expect((await editWith(server, app, [])).run.code).toBe('no_model');
});

test('the key stays through a change of models, and never follows a change of address or provider', async () => {
  const { model, save, trial } = await installation();
  const other = await modelService({ key: '' });
  await save({ key });
  for (const change of [{ url: other.url }, { url: `${model.url}/more` }, { provider: 'openai' }]) {
    expect((await save(change)).error).toContain('is not sent to another');
  }
  for (const bad of [{ url: '' }, { url: 'localhost:11434' }, { key: 'clé' }, { models: [] }, { models: [' '] }]) {
    expect((await save(bad)).code).toBe('invalid_input');
  }
  await save({ models: ['second'] });
  model.script(ready);
  expect(await trial()).toMatchObject([{ model: 'second', works: true }]);

  expect(await save({ url: other.url, key: '' })).toMatchObject({ ready: true, hasKey: false });
  other.script({ text: 'Ready.' });
  expect(await trial()).toMatchObject([{ works: false, message: expect.stringContaining('called no tool') }]);
  expect(JSON.stringify(other.requests)).not.toContain(key);
});

test.for(['anthropic', 'openai', 'google'])('a test of %s tells a wrong key from a right one', async (provider) => {
  const { model, save, trial } = await installation(provider);
  await save({ key: 'a-wrong-one' });
  const [{ works, message }] = await trial();
  expect([works, message]).toEqual([false, expect.stringContaining('Check the key.')]);
  expect(message).not.toContain('a-wrong-one');
  await save({ key });
  model.script(ready);
  expect(await trial()).toMatchObject([{ works: true }]);
});

test('the environment wins, and a key saved under another secret is asked for again', async () => {
  const { server, model, save, read } = await installation();
  const { models } = await save({ key });
  await server.restart({ ...model.env, SETHERION_MODEL: 'fixed' });
  expect(await read()).toMatchObject({ source: 'environment', models: ['fixed'] });
  expect((await save({ key })).code).toBe('conflict');
  await server.restart();
  expect(await read()).toMatchObject({ source: 'saved', ready: true, models });
  await server.restart({ SETHERION_SECRET: 'quite another made-up secret' });
  expect(await read(server.owner)).toMatchObject({ ready: false, hasKey: false, keyLost: true });
});

test('a sealed key opens with its own secret and address only', () => {
  const [text, provider] = [fc.string({ minLength: 1 }), 'openai'];
  const property = fc.property(text, text, fc.webUrl(), (secret, plain, url) => {
    const sealed = sealKey(secret, { provider, url }, plain);
    expect(openKey(secret, { provider, url }, sealed)).toBe(plain);
    expect(openKey(`${secret}x`, { provider, url }, sealed)).toBeUndefined();
    expect(openKey(secret, { provider, url: `${url}x` }, sealed)).toBeUndefined();
  });
  fc.assert(property, { seed: 7, numRuns: 30 });
});
