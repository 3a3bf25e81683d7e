import { describe, expect, test } from 'vitest';
import { useSetherion } from '../../support/server.js';
import { toolCall } from './messages.js';
import { scriptedEdits } from './scripted-edits.js';

/** Asks for an edit as a stream, and gives its events one at a time, as they are on the wire. */
async function openStream(server, args, meta, signal) {
  const response = await fetch(`http://127.0.0.1:${server.port}/api/mcp`, {
    method: 'POST',
    headers: { authorization: `Bearer ${server.owner.key}`, accept: 'application/json, text/event-stream' },
    body: JSON.stringify(toolCall('edit_project', args, meta)),
    signal,
  });
  async function* read() {
    let rest = '';
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      const complete = (rest + text).split('\n\n');
      rest = complete.pop();
      yield* complete;
    }
  }
  const events = read();
  return {
    response,
    next: async () => (await events.next()).value,
    remaining: async () => (await Array.fromAsync(events)).map(messageOf),
  };
}

const messageOf = (event) => JSON.parse(event.match(/^event: message\ndata: (.*)$/)[1]);

const success = { ok: true, status: 'done', version: 2, changedFiles: ['src/App.tsx'] };
const answer = { jsonrpc: '2.0', id: 1, result: { isError: false, structuredContent: success } };

function heldEdits(server) {
  const hold = scriptedEdits(server);
  return async (text) => {
    const project = await server.owner.project();
    const { instruction, finish } = hold(text);
    return { project, finish, args: { project_id: project.id, instruction } };
  };
}

describe('within the wait', () => {
  const server = useSetherion({ model: true });
  const heldEdit = heldEdits(server);

  test.concurrent.each([
    ['t1', [10, 20]],
    [7, [10]],
    [0, [10]],
  ])('the token %j gets progress every 10 seconds, and the result last', async (progressToken, beats) => {
    const { args, finish } = await heldEdit();
    const stream = await openStream(server, args, { progressToken });
    for (const progress of beats) {
      expect(messageOf(await stream.next())).toEqual({
        jsonrpc: '2.0',
        method: 'notifications/progress',
        params: { progressToken, progress, message: `Still editing, ${progress}s so far` },
      });
    }
    finish();
    expect(await stream.remaining()).toMatchObject([answer]);
  });

  test.concurrent('without a token a comment keeps the stream alive', async () => {
    const { args, finish } = await heldEdit();
    const stream = await openStream(server, args);
    expect(await stream.next()).toBe(': still editing');
    finish();
    expect(await stream.remaining()).toMatchObject([answer]);
  });

  test.concurrent('the headers come before any event', async () => {
    const { args, finish } = await heldEdit();
    const { response, remaining } = await openStream(server, args, { progressToken: 't1' });
    expect([response.status, response.headers.get('content-type')]).toEqual([200, 'text/event-stream']);
    finish();
    expect(await remaining()).toMatchObject([answer]);
  });

  test.concurrent.each(['application/json', '*/*', undefined])('Accept %s gets one JSON object', async (accept) => {
    const { args, finish } = await heldEdit();
    finish();
    const call = toolCall('edit_project', args, { progressToken: 't1' });
    const { headers, json } = await server.owner.mcp(call, accept && { accept });
    expect(headers['content-type']).toBe('application/json');
    expect(json).toMatchObject(answer);
  });

  test.concurrent('a refusal is the only event of its stream', async () => {
    const stream = await openStream(server, { project_id: 'gone', instruction: 'Anything' });
    const content = [{ type: 'text', text: expect.stringContaining('was not found') }];
    expect(await stream.remaining()).toEqual([{ jsonrpc: '2.0', id: 1, result: { content, isError: true } }]);
  });

  test.concurrent("a failed edit is an error with the endpoint's sentence alone", async () => {
    const { project, args, finish } = await heldEdit();
    finish({ status: 400 });
    const result = await server.owner.tool('edit_project', args);
    const { status, json } = await server.owner.rest('GET', `/projects/${project.id}/edits/latest`);
    expect(status).toBe(200);
    expect(json).toMatchObject({ ok: false, status: 'done', error: expect.stringMatching(/^The edit is done and/) });
    expect(result).toEqual({ content: [{ type: 'text', text: json.error }], isError: true });
    expect(await project.refused('edit_status')).toBe(json.error);
  });

  test.concurrent('neither notifications/cancelled nor hanging up stops an edit', async () => {
    const { project, args, finish } = await heldEdit();
    const caller = new AbortController();
    await openStream(server, args, { progressToken: 't1' }, caller.signal);
    await project.call('edit_project', { ...args, wait: 0 });
    const cancelled = { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 1 } };
    expect((await server.owner.mcp(cancelled)).status).toBe(202);
    caller.abort();
    expect((await project.call('edit_status')).status).toBe('running');
    finish();
    expect(await project.call('edit_status', { wait: 50 })).toMatchObject(success);
  });

  test.concurrent.each(['ж', '🙂'])('an instruction may have 4,000 of %s, and no more', async (character) => {
    const { project, args, finish } = await heldEdit(character.repeat(4000));
    expect(await project.refused('edit_project', { instruction: `${args.instruction}!` })).toBe(
      'The argument instruction is over 4,000 characters: shorten it.',
    );
    expect(await project.refused('edit_project', { instruction: '' })).toMatch(/^The argument instruction is empty/);
    finish();
    expect(await project.call('edit_project', args)).toMatchObject(success);
    expect(server.model.requests.find(({ text }) => text.includes(args.instruction)).model).toBe(
      server.model.env.SETHERION_MODEL,
    );
  });
});

describe('past the wait', () => {
  const server = useSetherion({ model: true, env: { SETHERION_EDIT_WAIT_SECONDS: '0.2' } });
  const heldEdit = heldEdits(server);

  test.each([
    ['in JSON', (args) => server.owner.tool('edit_project', args)],
    ['as a stream', async (args) => (await (await openStream(server, args)).remaining())[0].result],
    ['though a longer wait is asked for', (args) => server.owner.tool('edit_project', { ...args, wait: 1e9 })],
  ])('the edit is handed to edit_status, %s', async (_, edit) => {
    const { project, args, finish } = await heldEdit();
    const { structuredContent: running } = await edit(args);
    expect(running).toEqual({
      ok: true,
      status: 'running',
      runId: expect.stringMatching(/^[0-9a-f-]{36}$/),
      projectId: project.id,
      message: expect.stringMatching(/^Still editing\..*do not send it again.*edit_status.*"done"/),
    });
    const { runId } = running;
    expect(await project.call('edit_status', { run_id: runId })).toEqual(running);
    finish();
    expect(await project.call('edit_status', { run_id: runId, wait: 50 })).toMatchObject({ ...success, runId });
  });
});
