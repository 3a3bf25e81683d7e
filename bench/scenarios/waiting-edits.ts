import { once } from 'node:events';
import { createServer, type IncomingMessage, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { limits } from '../../src/core/limits.ts';
import { send } from '../http.ts';
import type { Scenario } from '../scenario.ts';
import { residentMegabytes } from './memory.ts';

/** Long enough for every stream to have had a sign of life twice. */
const holdSeconds = 25;

const toolCall = (name: string, args: object) =>
  JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: args } });

async function openEdit(address: URL, key: string): Promise<IncomingMessage> {
  const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json', host: address.host };
  const created = await send(address, headers, toolCall('create_project', { name: 'Waiting' }));
  const project_id = JSON.parse(created.text).result.structuredContent.project.id;
  const target = { host: '127.0.0.1', port: address.port, path: address.pathname, method: 'POST' };
  const asking = request({ ...target, headers: { ...headers, accept: 'text/event-stream' } });
  asking.end(toolCall('edit_project', { project_id, instruction: 'Add a menu.' }));
  const [stream] = (await once(asking, 'response')) as [IncomingMessage];
  return stream.resume();
}

export const waitingEdits: Scenario = {
  name: 'waiting-edits',
  async *run({ startServer, quick }) {
    // It starts an answer and goes on thinking.
    await using model = createServer((asked, answer) => {
      asked.resume();
      answer.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
    });
    await once(model.listen(0, '127.0.0.1'), 'listening');
    using streams = new DisposableStack();
    streams.defer(() => model.closeAllConnections());
    const server = await startServer({
      SETHERION_MODEL: 'slow',
      SETHERION_MODEL_URL: `http://127.0.0.1:${(model.address() as AddressInfo).port}/v1`,
      SETHERION_EDIT_WAIT_SECONDS: '3600',
    });

    const count = quick ? 20 : 1000;
    const accounts = Math.ceil(count / limits.openEditsInAccount);
    const keys = await Promise.all(Array.from({ length: accounts }, (_, at) => server.newKey(`${at}@example.com`)));
    const opened: IncomingMessage[] = [];
    await Promise.all(
      keys.map(async (key) => {
        for (let edit = 0; edit < count / accounts; edit++) {
          opened.push(streams.adopt(await openEdit(server.address, key), (stream) => stream.destroy()));
        }
      }),
    );

    let megabytes = 0;
    for (let second = 0; second < (quick ? 1 : holdSeconds); second++) {
      await setTimeout(1000);
      megabytes = Math.max(megabytes, residentMegabytes(server.pid));
    }
    const ended = opened.filter((stream) => stream.closed).length;
    if (ended > 0) throw new Error(`${ended} streams ended early.`);
    yield {
      measure: `${count.toLocaleString('en')} edits waiting on open MCP streams`,
      ours: `${megabytes.toFixed(0)} MB`,
      target: { text: 'Under 500 MB', met: megabytes < 500 },
    };
  },
};
