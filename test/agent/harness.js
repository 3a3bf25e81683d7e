import { onTestFinished } from 'vitest';
import { Refusal } from '../../src/core/refusal.ts';
import { runAgent } from '../../src/edits/agent/agent.ts';
import { startModel } from '../support/model/server.js';

export const write = (path, text) => ({ name: 'change_files', input: { path, text } });
export const read = (path) => ({ name: 'read_file', input: { path } });

/** A task over `files`, where a file that holds BROKEN is a problem. */
export function taskOver(files, overrides) {
  const before = { ...files };
  const tool = (name, call) => ({
    name,
    description: `The ${name} tool.`,
    inputSchema: { type: 'object', properties: { path: { type: 'string' }, text: { type: 'string' } } },
    call,
  });
  return {
    instruction: 'Greet the café.',
    projectName: 'Corner café',
    projectId: 'corner-cafe',
    earlierEdits: [],
    knowledge: '',
    guide: 'Apps are written in React.',
    files: Object.entries(files).map(([path, text]) => ({ path, bytes: Buffer.byteLength(text ?? '') })),
    readText: async (path) => files[path],
    tools: [
      tool('read_file', async ({ path }) => {
        if (!(path in files)) throw new Refusal('not_found', `There is no ${path}.`);
        return { text: files[path] };
      }),
      tool('change_files', async ({ path, text }) => {
        // Slower than reading, so that calls run side by side would be found out.
        await new Promise(setImmediate);
        files[path] = text;
        return { changed: [path] };
      }),
    ],
    verify: async () =>
      Object.keys(files)
        .filter((path) => files[path]?.includes('BROKEN'))
        .map((path) => ({ path, line: 1, message: 'BROKEN is not defined.' })),
    changedFiles: () => Object.keys(files).filter((path) => files[path] !== before[path]),
    report() {},
    async budgetSpent() {},
    async spend() {},
    async save() {},
    ...overrides,
  };
}

/** A scripted model, a one-file project, and `run` to put the agent to work on them. */
export async function setUp(provider, serverOptions) {
  const model = await startModel({ provider, ...serverOptions });
  onTestFinished(() => model.close());
  const files = { 'src/App.tsx': 'Hello' };
  const { SETHERION_MODEL: id, SETHERION_MODEL_KEY: key } = model.env;
  const run = ({ task, settings, limits, resumeFrom, signal = new AbortController().signal } = {}) =>
    runAgent(
      taskOver(files, task),
      { model: { provider, models: [id], key, url: model.url, ...settings }, signal, resumeFrom },
      { retryMs: 1, ...limits },
    );
  return { model, requests: model.requests, files, id, key, run };
}
