import { RateLimiterMemory, RateLimiterRes } from 'rate-limiter-flexible';
import { Refusal } from '../core/refusal.ts';
import { count } from '../core/text.ts';

/** Counts one request for an account or an address, and refuses it past the limit. */
export type RateLimit = (id: string) => Promise<void>;

export function createRateLimit(requestsPerMinute: number, who = 'This account'): RateLimit {
  if (requestsPerMinute === 0) return async () => {};
  const limiter = new RateLimiterMemory({ points: requestsPerMinute, duration: 60 });
  return async (id) => {
    try {
      await limiter.consume(id);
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
