// Anthropic's Messages API.
import { asText, blocks, namedEvent, pieces, textOf } from './wire.js';

const stopReasons = { stop: 'end_turn', calls: 'tool_use', length: 'max_tokens', 'content-filter': 'refusal' };
const errorTypes = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  403: 'permission_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

export const base = '/v1';
export const model = 'claude-sonnet-4-5';
export const modelOf = (path, body) => (path === '/v1/messages' ? body.model : undefined);
export const keyOf = (headers) => headers['x-api-key'];
export const error = (status, message) => ({
  type: 'error',
  error: { type: errorTypes[status] ?? 'api_error', message },
});

export function invalid(body, headers) {
  if (!headers['anthropic-version']) return 'The anthropic-version header is required.';
  if (!body.max_tokens) return 'max_tokens is required.';
  const isBlank = (block) => block.type === 'text' && !block.text.trim();
  const isEmpty = ({ content }) => content.length === 0 || blocks(content).some(isBlank);
  return body.messages.some(isEmpty) ? 'Messages and their text blocks must not be empty.' : undefined;
}

function readBlock(block) {
  if (block.type === 'tool_use') return { call: { id: block.id, name: block.name, text: asText(block.input) } };
  if (block.type === 'tool_result') return { result: { id: block.tool_use_id, text: textOf(block.content) } };
  return block.type === 'thinking' ? { signature: block.signature } : { text: block.text };
}

export const read = (body) => ({
  system: textOf(body.system),
  tools: (body.tools ?? []).map((tool) => tool.name),
  parts: body.messages.flatMap((message) => blocks(message.content).map(readBlock)),
});

function* contentBlocks({ text, calls, signature }) {
  if (signature) {
    const thought = { type: 'thinking_delta', thinking: 'Planning the change.' };
    yield [{ type: 'thinking', thinking: '', signature: '' }, [thought, { type: 'signature_delta', signature }]];
  }
  if (text) yield [{ type: 'text', text: '' }, pieces(text).map((piece) => ({ type: 'text_delta', text: piece }))];
  for (const { id, name, input } of calls) {
    const deltas = ['', ...pieces(asText(input))].map((piece) => ({ type: 'input_json_delta', partial_json: piece }));
    yield [{ type: 'tool_use', id: `toolu_${id}`, name, input: {} }, deltas];
  }
}

export function* stream(reply, request) {
  const { input, cached, output } = reply.usage;
  const usage = { input_tokens: input - cached, cache_read_input_tokens: cached, output_tokens: 1 };
  const message = { id: `msg_${reply.id}`, type: 'message', role: 'assistant', model: request.model, content: [] };
  yield namedEvent('message_start', { message: { ...message, stop_reason: null, stop_sequence: null, usage } });
  yield namedEvent('ping');
  for (const [index, [block, deltas]] of [...contentBlocks(reply)].entries()) {
    yield namedEvent('content_block_start', { index, content_block: block });
    for (const delta of deltas) yield namedEvent('content_block_delta', { index, delta });
    yield namedEvent('content_block_stop', { index });
  }
  const delta = { stop_reason: stopReasons[reply.finish], stop_sequence: null };
  yield namedEvent('message_delta', { delta, usage: { output_tokens: output } }) + namedEvent('message_stop');
}
