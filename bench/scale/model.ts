import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

interface Asked {
  messages: { role: string }[];
  tools: { function: { name: string } }[];
}

function replyTo({ messages, tools }: Asked) {
  if (messages.some(({ role }) => role === 'tool')) return { delta: { content: 'Done.' }, finish_reason: 'stop' };
  const changes = [{ path: 'public/edited.txt', content: randomUUID() }];
  const call = tools.some((tool) => tool.function.name === 'change_files')
    ? { name: 'change_files', arguments: JSON.stringify({ changes }) }
    : { name: tools[0]?.function.name, arguments: '{}' };
  const tool_calls = [{ index: 0, id: 'call_1', type: 'function', function: call }];
  return { delta: { tool_calls }, finish_reason: 'tool_calls' };
}

/** A model on loopback that takes no time: it writes one file, then says that it is done. */
export async function startModel(): Promise<{ url: string } & AsyncDisposable> {
  const server = createServer(async (asked, answer) => {
    const chunk = JSON.stringify({ choices: [{ index: 0, ...replyTo((await json(asked)) as Asked) }] });
    answer.writeHead(200, { 'content-type': 'text/event-stream' }).end(`data: ${chunk}\n\ndata: [DONE]\n\n`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    [Symbol.asyncDispose]: () => server[Symbol.asyncDispose](),
  };
}
