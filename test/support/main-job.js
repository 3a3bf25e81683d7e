import { unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Client as Client2, StreamableHTTPClientTransport as Transport2 } from '@modelcontextprotocol/client';
import { Client as Client1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as Transport1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { headingEdit } from './edits.js';
import { startModel } from './model/server.js';
import { commandLine } from './process.js';

export const officialClients = {
  '@modelcontextprotocol/sdk': {
    Client: Client1,
    Transport: Transport1,
    callTool: (client, params, options) => client.callTool(params, undefined, options),
  },
  '@modelcontextprotocol/client': {
    Client: Client2,
    Transport: Transport2,
    callTool: (client, params, options) => client.callTool(params, options),
  },
};

async function connect({ Client, Transport, callTool, options }, { url, key }) {
  const client = new Client({ name: 'main-job', version: '1.0.0' }, options);
  const requestInit = { headers: { authorization: `Bearer ${key}` } };
  await client.connect(new Transport(new URL('/api/mcp', url), { requestInit }));
  // Having listed the tools, a client checks results against what they declare.
  await client.listTools();
  return {
    close: () => client.close(),
    async call(name, args, callOptions) {
      const result = await callTool(client, { name, arguments: args }, callOptions);
      if (result.isError) throw new Error(`${name} refused: ${result.content[0].text}`);
      return result.structuredContent;
    },
  };
}

async function headingAt(browser, address) {
  const page = await browser.newPage();
  await page.goto(address);
  return page.textContent('h1').finally(() => page.close());
}

/** An assistant creates, edits and publishes an app, and a visitor sees it, also after the server was killed. */
export async function runMainJob({ expect, onTestFinished }, { client, browser, command, coldCache, env }) {
  const model = await startModel();
  onTestFinished(() => model.close());
  const setherion = await commandLine({ command, env: { ...model.env, ...env }, atEnd: onTestFinished });
  if (coldCache) unlinkSync(join(setherion.installation.dataDir, 'cache'));
  const first = await setherion.serve();
  const assistant = await connect(client, first);
  onTestFinished(assistant.close);

  const { project } = await assistant.call('create_project', { name: 'Café Zoë' });
  const project_id = project.id;
  // The model answers only once the client has heard of progress.
  const progress = Promise.withResolvers();
  model.script(...headingEdit('Fresh bread daily', progress.promise));
  const instruction = 'Say that there is fresh bread daily.';
  const edit = await assistant.call('edit_project', { project_id, instruction }, { onprogress: progress.resolve });
  expect(await progress.promise).toMatchObject({ progress: 10, message: 'Still editing, 10s so far' });
  expect(edit).toMatchObject({ ok: true, status: 'done', version: 2, changedFiles: ['src/App.tsx'] });

  const live = await assistant.call('publish_project', { project_id });
  expect(live).toMatchObject({ version: 2, changed: true });
  expect(await headingAt(browser, live.url)).toBe('Fresh bread daily');

  expect(await first.stop('SIGKILL')).toMatchObject({ signal: 'SIGKILL', stderr: '' });
  await setherion.serve({ SETHERION_PORT: first.port });
  expect(await headingAt(browser, live.url)).toBe('Fresh bread daily');
  expect(await assistant.call('edit_status', { project_id })).toMatchObject({ runId: edit.runId, version: 2 });
}
