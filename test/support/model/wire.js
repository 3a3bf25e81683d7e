/**
 * What each provider's file exports:
 * - `base`, `model`: the path of its base address, and a model id of its kind;
 * - `modelOf(path, body)`: the model asked for, or undefined at a wrong path;
 * - `keyOf(headers)`; `invalid(body, headers)`: why the service would answer 400, if it would;
 * - `read(body)`: `{ system, tools, parts }`, where each part is `{ text }`, `{ call: { id, name, text } }`,
 *   `{ result: { id, text } }` or `{ signature }`, in the conversation's order;
 * - `error(status, message)`: the body of a refusal;
 * - `stream(reply, request)`: the reply as server-sent events.
 */

/** Splits text in three, so that a client must join chunks to get it right. */
export function pieces(text = '') {
  const characters = [...text];
  const size = Math.ceil(characters.length / 3);
  return [0, 1, 2].map((index) => characters.slice(index * size, (index + 1) * size).join('')).filter(Boolean);
}

export const dataEvent = (data) => `data: ${JSON.stringify(data)}\n\n`;

export const namedEvent = (type, data) => `event: ${type}\n${dataEvent({ type, ...data })}`;

/** Text as it is, and anything else as JSON. */
export const asText = (value) => (typeof value === 'string' ? value : JSON.stringify(value));

/** Message content is either a string or a list of blocks. */
export const blocks = (content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []));

export const textOf = (content) =>
  blocks(content)
    .map((block) => block.text)
    .join('\n');

export const bearerKey = (headers) => headers.authorization?.match(/^Bearer (.+)$/)?.[1];

export const openAiError = (status, message) => ({
  error: { message, type: status >= 500 ? 'server_error' : 'invalid_request_error', param: null, code: null },
});
