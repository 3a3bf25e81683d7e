import { createAppApi, isBackendRefusal } from '../backend/http/api.ts';
import type { Space } from '../backend/space.ts';
import { openThrowaway } from '../backend/throwaway.ts';
import { type Role, signInForCheck } from '../backend/users/users.ts';
import { tokenKey } from '../core/backend.ts';
import { createEvents } from '../store/events.ts';
import { recordBlanker } from './record-blanking.ts';

const mostRefusals = 20;

/** What answers `/_api` during one visit. The preview's data is copied only once the page needs it. */
export function backendForVisit(preview: Space | undefined) {
  const api = createAppApi(createEvents(), { rateLimit: false });
  let opening: Promise<Space> | undefined;
  let blank = (text: string) => text;
  let closed = false;
  const answering = new Set<Promise<Response>>();
  const refusals = new Set<string>();

  async function open(from: Space): Promise<Space> {
    const copy = await openThrowaway(from);
    blank = await recordBlanker(copy);
    return copy;
  }

  async function copy(): Promise<Space | undefined> {
    if (!preview || closed) return undefined;
    opening ??= open(preview);
    return opening;
  }

  async function answerTo(request: Request): Promise<Response> {
    const response = await api(await copy(), request, 'check');
    const { pathname } = new URL(request.url);
    if (isBackendRefusal(pathname, response.status) && refusals.size < mostRefusals) {
      const { error } = (await response
        .clone()
        .json()
        .catch(() => ({}))) as { error?: string };
      refusals.add(`${request.method} ${pathname} answered ${response.status}. ${error ?? ''}`.trim());
    }
    return response;
  }

  return {
    refusals,
    handle(request: Request): Promise<Response> {
      const answer = answerTo(request);
      answering.add(answer);
      return answer.finally(() => answering.delete(answer));
    },
    async storageOf(role: Role): Promise<Record<string, string>> {
      const space = await copy();
      return space ? { [tokenKey]: await signInForCheck(space, role) } : {};
    },
    withoutRecords: (text: string) => blank(text),
    /** Rejects if the copy could not be made, since the page was then not seen as it is. */
    async close(): Promise<void> {
      closed = true;
      const space = await opening;
      // A page that polls leaves a request behind. The visit does not wait for it, and the database does.
      void Promise.allSettled(answering).then(() => space?.store.db.destroy());
    },
  };
}
