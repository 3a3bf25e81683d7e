import { AsyncLocalStorage } from 'node:async_hooks';
import type { ServerResponse } from 'node:http';

/** What the log and the metrics know of a request. None of it is text that a caller chose. */
export interface RequestContext {
  id: string;
  outgoing: ServerResponse;
  forApp?: boolean;
  operation?: string;
  /** Over MCP a refusal has status 200, so the status alone does not tell. */
  outcome?: 'ok' | 'refused' | 'error';
  accountId?: string;
  credentialId?: string;
}

export const requestContext = new AsyncLocalStorage<RequestContext>();

/** Work that a request began may outlive it and serve others, so a request counts only until it is answered. */
export function currentRequest(): RequestContext | undefined {
  const request = requestContext.getStore();
  return request?.outgoing.writableEnded ? undefined : request;
}

export function noteOnRequest(facts: Partial<RequestContext>): void {
  const request = currentRequest();
  if (request) Object.assign(request, facts);
}
