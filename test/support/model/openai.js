// OpenAI's Responses API.
import { asText, namedEvent, pieces, textOf } from './wire.js';

export { bearerKey as keyOf, openAiError as error } from './wire.js';

const incompleteReasons = { length: 'max_output_tokens', 'content-filter': 'content_filter' };

export const base = '/v1';
export const model = 'gpt-5';
export const modelOf = (path, body) => (path === '/v1/responses' ? body.model : undefined);

export function invalid(body) {
  const needsStore = (item) => item.type === 'item_reference' || (item.type === 'reasoning' && !item.encrypted_content);
  return body.store === false && body.input.some(needsStore) ? 'Items are not kept when store is false.' : undefined;
}

function readItem(item) {
  if (item.type === 'function_call') return { call: { id: item.call_id, name: item.name, text: item.arguments } };
  if (item.type === 'function_call_output') return { result: { id: item.call_id, text: textOf(item.output) } };
  return item.type === 'reasoning' ? { signature: item.encrypted_content } : { text: textOf(item.content) };
}

export function read(body) {
  const isSystem = (item) => item.role === 'system' || item.role === 'developer';
  return {
    system: body.instructions ?? textOf(body.input.find(isSystem)?.content),
    tools: (body.tools ?? []).map((tool) => tool.name),
    parts: body.input.filter((item) => !isSystem(item)).map(readItem),
  };
}

/** Each output item as it starts, the events that fill it, and what it holds when done. */
function* outputItems({ id, text, calls, signature, finish }, body) {
  const status = finish in incompleteReasons ? 'incomplete' : 'completed';
  if (signature) {
    const done = body.include?.includes('reasoning.encrypted_content') ? { encrypted_content: signature } : {};
    yield { start: { type: 'reasoning', id: `rs_${id}`, summary: [] }, events: [], done };
  }
  if (text) {
    const part = { type: 'output_text', text, annotations: [] };
    yield {
      start: { type: 'message', id: `msg_${id}`, role: 'assistant', status: 'in_progress', content: [] },
      events: [
        ['content_part.added', { content_index: 0, part: { ...part, text: '' } }],
        ...pieces(text).map((delta) => ['output_text.delta', { content_index: 0, delta }]),
        ['output_text.done', { content_index: 0, text }],
        ['content_part.done', { content_index: 0, part }],
      ],
      done: { status, content: [part] },
    };
  }
  for (const { id, name, input } of calls) {
    const json = asText(input);
    yield {
      start: {
        type: 'function_call',
        id: `fc_${id}`,
        call_id: `call_${id}`,
        name,
        arguments: '',
        status: 'in_progress',
      },
      events: [
        ...pieces(json).map((delta) => ['function_call_arguments.delta', { delta }]),
        ['function_call_arguments.done', { arguments: json }],
      ],
      done: { status, arguments: json },
    };
  }
}

export function* stream(reply, request) {
  let sequence = 0;
  const event = (type, data) => namedEvent(`response.${type}`, { sequence_number: sequence++, ...data });
  const response = { id: `resp_${reply.id}`, object: 'response', created_at: 1, model: request.model, output: [] };
  yield event('created', { response: { ...response, status: 'in_progress' } });
  for (const [output_index, { start, events, done }] of [...outputItems(reply, request.body)].entries()) {
    yield event('output_item.added', { output_index, item: start });
    for (const [type, data] of events) yield event(type, { item_id: start.id, output_index, ...data });
    response.output.push({ ...start, ...done });
    yield event('output_item.done', { output_index, item: response.output.at(-1) });
  }
  const { input, cached, output } = reply.usage;
  const usage = {
    input_tokens: input,
    input_tokens_details: { cached_tokens: cached },
    output_tokens: output,
    total_tokens: input + output,
  };
  const reason = incompleteReasons[reply.finish];
  const status = reason ? 'incomplete' : 'completed';
  yield event(status, { response: { ...response, status, incomplete_details: reason ? { reason } : null, usage } });
}
