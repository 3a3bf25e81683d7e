import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv, promisify } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { headingEdit } from '../support/edits.js';
import { examplesIn } from '../support/manual.js';
import { startModel } from '../support/model/server.js';
import { commandLine } from '../support/process.js';
import { useSetherion } from '../support/server.js';

/** Runs an example in a shell as it is written, but for the port, and gives the JSON that it prints. */
async function runExample(server, example) {
  const env = { PATH: process.env.PATH, SETHERION_API_KEY: server.owner.key, no_proxy: '*' };
  const script = example.replaceAll('http://localhost:4600', server.url);
  return JSON.parse((await promisify(execFile)('sh', ['-c', script], { env })).stdout);
}

const [plainCall, newestCall, ...otherCalls] = examplesIn('docs/mcp.md');
const listed = { isError: false, structuredContent: { projects: [{ name: 'Welcome to Setherion' }] } };

describe('with the default revisions', () => {
  const server = useSetherion();

  test("the MCP page's first call lists the projects", async () => {
    expect(await runExample(server, plainCall)).toMatchObject({ id: 1, result: listed });
  });

  test("the API page's call creates one", async () => {
    const [call] = examplesIn('docs/api.md');
    expect(await runExample(server, call)).toMatchObject({ ok: true, project: { name: 'Corner Bakery' } });
  });
});

describe('with all revisions', () => {
  const server = useSetherion({ env: { SETHERION_MCP_REVISIONS: 'all' } });

  test("the MCP page's other call needs no handshake", async () => {
    expect(await runExample(server, newestCall)).toMatchObject({ result: { ...listed, resultType: 'complete' } });
    expect(otherCalls).toEqual([]);
  });
});

test("the README's .env file chooses the model, and an edit streams the MCP page's event", async () => {
  const [, envFile, ...others] = examplesIn('README.md');
  expect(others).toEqual([]);
  const written = parseEnv(envFile);
  const model = await startModel({ provider: written.SETHERION_MODEL_PROVIDER, key: written.SETHERION_MODEL_KEY });
  onTestFinished(() => model.close());
  const setherion = await commandLine({ env: { SETHERION_MODEL_URL: model.url } });
  writeFileSync(join(setherion.cwd, '.env'), envFile);
  const server = await setherion.serve();
  const app = await server.as(server.key).project();

  const progress = Promise.withResolvers();
  model.script(...headingEdit('Fresh bread', progress.promise));
  const args = { project_id: app.id, instruction: 'Make a site for my bakery.' };
  const params = { name: 'edit_project', arguments: args, _meta: { progressToken: 7 } };
  const response = await fetch(`http://127.0.0.1:${server.port}/api/mcp`, {
    method: 'POST',
    headers: { authorization: `Bearer ${server.key}`, accept: 'text/event-stream' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params }),
  });
  let stream = '';
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    stream += text;
    progress.resolve();
  }

  expect(stream).toContain(examplesIn('docs/mcp.md', '')[0]);
  expect(await app.call('edit_status')).toMatchObject({ ok: true, status: 'done', version: 2 });
  expect(model.requests[0].model).toBe(written.SETHERION_MODEL);
});
