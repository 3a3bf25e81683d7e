import { RateLimiterMemory, RateLimiterRes } from 'rate-limiter-flexible';
import { Refusal } from '../core/refusal.ts';
import { count } from '../core/text.ts';

/** Counts one request for an account, and refuses it past the limit. */
export type RateLimit = (userId: string) => Promise<void>;

export function createRateLimit(requestsPerMinute: number): RateLimit {
  if (requestsPerMinute === 0) return async () => {};
  const limiter = new RateLimiterMemory({ points: requestsPerMinute, duration: 60 });
  return async (userId) => {
    try {
      await limiter.consume(userId);
    } catch (verdict) {
      if (!(verdict instanceof RateLimiterRes)) throw verdict;
      const retryAfterSeconds = Math.max(1, Math.ceil(verdict.msBeforeNext / 1000));
      throw new Refusal(
        'rate_limited',
        `This account has reached its limit of ${count(requestsPerMinute, 'request')} a minute: try again in ${count(retryAfterSeconds, 'second')}.`,
        { retryAfterSeconds },
      );
    }
  };
}
