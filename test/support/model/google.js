// Google's generateContent API.
import { asText, dataEvent, pieces, textOf } from './wire.js';

const finishReasons = { stop: 'STOP', calls: 'STOP', length: 'MAX_TOKENS', 'content-filter': 'SAFETY' };
const statuses = {
  400: 'INVALID_ARGUMENT',
  401: 'UNAUTHENTICATED',
  403: 'PERMISSION_DENIED',
  404: 'NOT_FOUND',
  429: 'RESOURCE_EXHAUSTED',
  500: 'INTERNAL',
};

export const base = '/v1beta';
export const model = 'gemini-3-pro-preview';
export const modelOf = (path) => path.match(/^\/v1beta\/models\/([^/]+):streamGenerateContent\?alt=sse$/)?.[1];
export const keyOf = (headers) => headers['x-goog-api-key'];
export const error = (code, message) => ({ error: { code, message, status: statuses[code] ?? 'UNAVAILABLE' } });
/** Unlike the others, Google answers a wrong key with 400. */
export const wrongKey = { status: 400, message: 'API key not valid. Please pass a valid API key.' };
export const invalid = (body) =>
  body.contents.some(({ parts }) => parts.length === 0) ? 'contents.parts must not be empty.' : undefined;

// Results are matched with calls by name and order, as ids are optional here.
function readPart({ text, functionCall: call, functionResponse: result, thoughtSignature: signature }) {
  if (call) return { signature, call: { id: call.name, name: call.name, text: asText(call.args) } };
  return result
    ? { result: { id: result.name, text: asText(result.response.content ?? result.response.error) } }
    : { signature, text };
}

export const read = (body) => ({
  system: textOf(body.systemInstruction?.parts),
  tools: (body.tools ?? []).flatMap((tool) => tool.functionDeclarations).map(({ name }) => name),
  parts: body.contents.flatMap(({ parts }) => parts.map(readPart)),
});

export function* stream(reply, request) {
  const chunk = (parts, candidate, rest) =>
    dataEvent({
      candidates: [{ content: { role: 'model', parts }, index: 0, ...candidate }],
      modelVersion: request.model,
      responseId: reply.id,
      ...rest,
    });
  for (const text of pieces(reply.text)) yield chunk([{ text }]);
  // Calls arrive whole, as objects; one that does not parse is withheld, and the finish reason says so.
  const calls = reply.calls.filter(({ input }) => typeof input !== 'string');
  const isMalformed = reply.finish === 'calls' && calls.length < reply.calls.length;
  for (const [index, { name, input }] of calls.entries()) {
    yield chunk([{ functionCall: { name, args: input }, thoughtSignature: index === 0 ? reply.signature : undefined }]);
  }
  const { input, cached, output } = reply.usage;
  const usageMetadata = {
    promptTokenCount: input,
    cachedContentTokenCount: cached,
    candidatesTokenCount: output,
    totalTokenCount: input + output,
  };
  const finishReason = isMalformed ? 'MALFORMED_FUNCTION_CALL' : (finishReasons[reply.finish] ?? reply.finish);
  const thoughtSignature = calls.length === 0 ? reply.signature : undefined;
  yield chunk([{ text: '', thoughtSignature }], { finishReason }, { usageMetadata });
}
