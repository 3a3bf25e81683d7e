import type { RefusalCode } from '../../../src/core/refusal.ts';
import { inStudiosTerms } from './wording.ts';

/** Its message is a sentence for the person: the server's own, if it answered. */
export class ApiError extends Error {
  readonly code: RefusalCode | 'unreachable';

  constructor(code: ApiError['code'], message: string) {
    super(message);
    this.code = code;
  }
}

export async function request<Result>(
  method: string,
  address: string,
  body?: object,
  headers?: Record<string, string>,
): Promise<Result> {
  const sent =
    body instanceof Blob
      ? { body }
      : body && { headers: { 'content-type': 'application/json', ...headers }, body: JSON.stringify(body) };
  const result = await fetch(address, { method, headers, ...sent })
    .then((response) => response.json())
    .catch(() => {
      throw new ApiError('unreachable', 'Setherion did not answer: check your connection, then try again.');
    });
  if (!result.ok) throw new ApiError(result.code, inStudiosTerms(result.error));
  return result;
}
