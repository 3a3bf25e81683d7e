// Chat completions, as OpenAI-compatible servers speak it.
import { asText, dataEvent, pieces, textOf } from './wire.js';

export { bearerKey as keyOf, openAiError as error } from './wire.js';

const finishReasons = { stop: 'stop', calls: 'tool_calls', length: 'length', 'content-filter': 'content_filter' };

export const base = '/v1';
export const model = 'scripted-model';
export const modelOf = (path, body) => (path === '/v1/chat/completions' ? body.model : undefined);
export const invalid = (body) =>
  body.messages.some((message) => message.role === 'assistant' && !message.content && !message.tool_calls)
    ? 'An assistant message needs content or tool_calls.'
    : undefined;

function readMessage({ role, content, tool_calls: calls = [], tool_call_id: id }) {
  if (role === 'tool') return { result: { id, text: textOf(content) } };
  const readCall = (call) => ({
    call: { id: call.id, name: call.function.name, text: call.function.arguments },
    signature: call.extra_content?.google.thought_signature,
  });
  return [{ text: textOf(content) }, ...calls.map(readCall)];
}

export const read = (body) => ({
  system: textOf(body.messages.find(({ role }) => role === 'system')?.content),
  tools: (body.tools ?? []).map((tool) => tool.function.name),
  parts: body.messages.filter(({ role }) => role !== 'system').flatMap(readMessage),
});

export function* stream(reply, request) {
  const head = { id: `chatcmpl-${reply.id}`, object: 'chat.completion.chunk', created: 1, model: request.model };
  const chunk = (delta, finish = null) => dataEvent({ ...head, choices: [{ index: 0, delta, finish_reason: finish }] });
  yield chunk({ role: 'assistant', content: '' });
  for (const delta of reply.deltas ?? []) yield chunk(delta);
  for (const content of pieces(reply.text)) yield chunk({ content });
  for (const [index, { id, name, input }] of reply.calls.entries()) {
    const call = { index, id: `call_${id}`, type: 'function', function: { name, arguments: '' } };
    // This is where Gemini's compatible endpoint puts its signature.
    if (reply.signature && index === 0) call.extra_content = { google: { thought_signature: reply.signature } };
    yield chunk({ tool_calls: [call] });
    for (const piece of pieces(asText(input))) yield chunk({ tool_calls: [{ index, function: { arguments: piece } }] });
  }
  const { input, cached, output } = reply.usage;
  const usage = {
    prompt_tokens: input,
    prompt_tokens_details: { cached_tokens: cached },
    completion_tokens: output,
    total_tokens: input + output,
  };
  const usageChunk = request.body.stream_options?.include_usage ? dataEvent({ ...head, choices: [], usage }) : '';
  yield `${chunk({}, finishReasons[reply.finish])}${usageChunk}data: [DONE]\n\n`;
}
