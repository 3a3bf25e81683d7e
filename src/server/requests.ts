import { randomUUID } from 'node:crypto';
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { log } from '../core/log.ts';
import { type RequestContext, requestContext } from '../core/request-context.ts';

export interface Answered extends Partial<Omit<RequestContext, 'outgoing' | 'forApp'>> {
  method?: string;
  area: string;
  status: number;
  milliseconds: number;
}

export type Observer = (request: Answered) => void;

const platformAreas = Object.entries({
  mcp: /^\/api\/mcp\b/,
  rest: /^\/api\/v1\//,
  link: /^\/api\/links\//,
  'sign-in': /^\/(api\/(session|consent)|oauth|\.well-known)\b/,
  probe: /^\/(healthz|readyz|metrics|api\/tls)\b/,
});

/** It stands in for the host and the path, which can be secrets and have no bound in number. */
function areaOf({ url = '' }: IncomingMessage, forApp?: boolean): string {
  if (forApp) return url.startsWith('/_api/') ? 'app-api' : 'app';
  return platformAreas.find(([, form]) => form.test(url))?.[0] ?? 'studio';
}

/** What proxies log for a caller who left before the answer. */
const callerLeft = 499;

export const logRequest: Observer = ({ id, ...request }) => {
  if (request.area !== 'probe' || request.status >= 500) log.info({ requestId: id, ...request }, 'request');
};

/** Kept on the response: in a WeakMap, each would outlive the quick collections, at a fifth of a short call's time. */
const context = Symbol('context');
type Identified = ServerResponse & { [context]?: RequestContext };

/** Answers a request under an id, which is never the caller's own. */
export function identified<T>(outgoing: Identified, answer: () => T, forApp = false): T {
  const request: RequestContext = { id: randomUUID(), outgoing, forApp };
  outgoing[context] = request;
  outgoing.setHeader('x-request-id', request.id);
  return requestContext.run(request, answer);
}

/** Tells the observers how each request ended. */
export function watchRequests(listener: RequestListener, observers: Observer[]): RequestListener {
  return (incoming, outgoing: Identified) => {
    if (observers.length > 0) {
      const start = performance.now();
      outgoing.on('close', () => {
        const request = outgoing[context];
        const answered = {
          id: request?.id,
          method: incoming.method,
          // Only apps' files are served without an id.
          area: request ? areaOf(incoming, request.forApp) : 'app',
          status: outgoing.headersSent ? outgoing.statusCode : callerLeft,
          milliseconds: Math.round((performance.now() - start) * 10) / 10,
          operation: request?.operation,
          outcome: request?.outcome,
          accountId: request?.accountId,
          credentialId: request?.credentialId,
        };
        for (const observe of observers) observe(answered);
      });
    }
    listener(incoming, outgoing);
  };
}
