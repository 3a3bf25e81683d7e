import { randomUUID } from 'node:crypto';
import { RateLimiterMemory, RateLimiterRes } from 'rate-limiter-flexible';
import { Refusal } from '../core/refusal.ts';
import { count } from '../core/text.ts';
import type { Events } from '../store/events.ts';

/** Counts one request for an account or an address, and refuses it past the limit. */
export type RateLimit = (id: string) => Promise<void>;

/** How far a node's counts lag behind another's. A write for each request would cost more than most requests. */
const sharingMilliseconds = 100;

/** Adds what other nodes have let through to `limiter`, and gives the function that tells them of a request here. */
function shareCounts(events: Events, limiter: RateLimiterMemory, who: string): (id: string) => void {
  const self = randomUUID();
  const untold = new Map<string, number>();
  events.on(`requests:${who}`, (from, counts) => {
    if (from !== self) for (const [id, requests] of counts) void limiter.penalty(id, requests);
  });
  function tell(): void {
    events.emit(`requests:${who}`, self, [...untold]);
    untold.clear();
  }
  return (id) => {
    if (untold.size === 0) setTimeout(tell, sharingMilliseconds).unref();
    untold.set(id, (untold.get(id) ?? 0) + 1);
  };
}

/** `who` begins the refusal's sentence, and is the name under which nodes share this limit: each needs its own. */
export function createRateLimit(events: Events, requestsPerMinute: number, who: string): RateLimit {
  if (requestsPerMinute === 0) return async () => {};
  const limiter = new RateLimiterMemory({ points: requestsPerMinute, duration: 60 });
  const share = shareCounts(events, limiter, who);
  return async (id) => {
    try {
      await limiter.consume(id);
      share(id);
    } catch (verdict) {
      if (!(verdict instanceof RateLimiterRes)) throw verdict;
      const retryAfterSeconds = Math.max(1, Math.ceil(verdict.msBeforeNext / 1000));
      throw new Refusal(
        'rate_limited',
        `${who} has reached its limit of ${count(requestsPerMinute, 'request')} a minute: try again in ${count(retryAfterSeconds, 'second')}.`,
        { retryAfterSeconds },
      );
    }
  };
}
