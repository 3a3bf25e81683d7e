import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import * as anthropic from './anthropic.js';
import * as google from './google.js';
import * as openai from './openai.js';
import * as compatible from './openai-compatible.js';

const wires = { 'openai-compatible': compatible, anthropic, openai, google };

/** A conversation in one form for all providers. `unpaired` counts calls and results that lack their other half. */
function summarise({ system, tools, parts }) {
  const waiting = [];
  const toolResults = [];
  let strays = 0;
  for (const { call, result } of parts) {
    if (call) waiting.push(call);
    if (!result) continue;
    const index = waiting.findIndex(({ id }) => id === result.id);
    if (index < 0) strays++;
    else toolResults.push({ name: waiting.splice(index, 1)[0].name, text: result.text });
  }
  const texts = parts.map((part) => (part.call ?? part.result ?? part).text).filter(Boolean);
  const signatures = parts.map((part) => part.signature).filter(Boolean);
  const text = [system, ...texts].join('\n');
  return { system, tools, toolResults, signatures, text, lastText: texts.at(-1), unpaired: waiting.length + strays };
}

/** The fault with which the real service would turn this request away, if any. */
function refusalOf(wire, key, { model, headers, body, unpaired }) {
  if (!model) return { status: 404, message: 'There is nothing at this path.' };
  const given = wire.keyOf(headers);
  if (key && given !== key) return wire.wrongKey ?? { status: 401, message: `Incorrect API key provided: ${given}.` };
  const message = unpaired ? 'Each tool call needs exactly one matching result.' : wire.invalid(body, headers);
  return message && { status: 400, message };
}

function withDefaults(reply, id, request) {
  const calls = (reply.calls ?? []).map((call, index) => ({ id: `${id}_${index}`, input: {}, ...call }));
  const tokens = (value) => Math.ceil(JSON.stringify(value).length / 4);
  const usage = { input: tokens(request.body), cached: 0, output: tokens([reply.text, calls]), ...reply.usage };
  return { ...reply, id, calls, usage, finish: reply.finish ?? (calls.length > 0 ? 'calls' : 'stop') };
}

/**
 * Starts a scripted model service on loopback. With `key: ''` it asks for no key.
 *
 * A reply is one of these, or a function (which may be async) of the request that returns one:
 * - `{ text, calls: [{ name, input }], signature, finish, usage: { input, cached, output } }`, all optional. `finish`
 *   may be `length` or `content-filter`. An `input` that is a string is sent as it is, so it can be broken JSON;
 * - `deltas` are streamed first, as they are, by the OpenAI-compatible service;
 * - `{ status, headers, message }`: an HTTP error in the provider's form;
 * - `broken: true` drops the connection before the stream's last event, `truncated: true` ends the response cleanly
 *   there, and `stall: true` goes silent there.
 * Any reply first waits for `until` (a promise) and `delayMs`.
 *
 * Each of `requests` has `path`, `headers`, `body`, `model`, `system`, `text` (everything), `lastText`, `tools`
 * (names), `toolResults` (`{ name, text }`, of the whole conversation), `signatures` and `aborted`.
 */
export async function startModel({ provider = 'openai-compatible', key = 'made-up-model-key' } = {}) {
  const wire = wires[provider];
  const requests = [];
  let queue = [];
  let standing = { status: 400, message: 'The script has no reply left.' };

  async function respond(incoming, response) {
    const { url: path, headers } = incoming;
    const body = await json(incoming);
    const model = wire.modelOf(path, body);
    const request = { path, headers, body, model, aborted: false, ...(model && summarise(wire.read(body))) };
    const id = String(requests.push(request));
    let dropped = false;
    response.on('close', () => {
      request.aborted = !response.writableEnded && !dropped;
    });

    const next = refusalOf(wire, key, request) ?? queue.shift() ?? standing;
    const reply = typeof next === 'function' ? await next(request) : next;
    await reply.until;
    if (reply.delayMs) await sleep(reply.delayMs);
    if (reply.status) return refuse(response, reply);

    const events = [...wire.stream(withDefaults(reply, id, request), request)];
    if (reply.broken || reply.truncated || reply.stall) events.pop();
    response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
    for (const event of events) await new Promise((written) => response.write(event, written));
    dropped = Boolean(reply.broken);
    if (dropped) response.socket?.end();
    else if (!reply.stall) response.end();
  }

  function refuse(response, { status, headers, message = `Scripted fault ${status}.` }) {
    response.writeHead(status, { 'content-type': 'application/json', ...headers });
    response.end(JSON.stringify(wire.error(status, message)));
  }

  const server = createServer((incoming, response) => {
    respond(incoming, response).catch((error) => refuse(response, { status: 400, message: error.stack }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}${wire.base}`;

  return {
    url,
    env: {
      SETHERION_MODEL_PROVIDER: provider,
      SETHERION_MODEL: wire.model,
      SETHERION_MODEL_KEY: key,
      SETHERION_MODEL_URL: url,
    },
    requests,
    /** Replaces the queue of replies. */
    script(...replies) {
      queue = replies;
    },
    /** Sets what answers while the queue is empty. */
    answer(responder) {
      standing = responder;
    },
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
