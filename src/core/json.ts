import { refuseIntricateJson } from './json-size.ts';
import { Refusal } from './refusal.ts';

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const utf8 = new TextDecoder('utf-8', { fatal: true });

export function parseJson(body: Uint8Array): unknown {
  refuseIntricateJson(body);
  try {
    return JSON.parse(utf8.decode(body));
  } catch {
    throw new Refusal('invalid_input', 'The request body is not JSON in UTF-8: check its quoting and encoding.');
  }
}
