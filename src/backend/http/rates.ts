import { createRateLimit } from '../../accounts/rate-limit.ts';
import { limits } from '../../core/limits.ts';
import type { Events } from '../../store/events.ts';
import type { Call } from './call.ts';

export type Rates = ReturnType<typeof createRates>;

/** Every count is kept for one app and stage, so that a busy app takes nothing from another. */
export function createRates(events: Events, enabled: boolean) {
  const limit = (most: number, who: string) => createRateLimit(events, enabled ? most : 0, who);
  const { requestsAMinute, writesAMinute } = limits.app;
  const fromCaller = limit(requestsAMinute.fromCaller, 'This caller');
  const writes = limit(writesAMinute, 'Writing by this caller');
  const inAll = limit(requestsAMinute.inAll, 'This app');
  return {
    signUp: limit(limits.signUpsAMinute, 'Signing up from this address'),
    async request({ space, caller }: Call, writing: boolean): Promise<void> {
      // The caller comes first, so that refused requests do not use up what the app's other callers need.
      await fromCaller(caller);
      if (writing) await writes(caller);
      await inAll(`${space.projectId} ${space.stage}`);
    },
  };
}
