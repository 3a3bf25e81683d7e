import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { ApiError } from './request.ts';
import { sessionQuery } from './session.ts';

/** A session that has ended leads to the sign-in page, and from there back. */
function onError(error: Error) {
  if (error instanceof ApiError && error.code === 'unauthorized') {
    void queryClient.invalidateQueries(sessionQuery, { cancelRefetch: false });
  }
}

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError }),
  mutationCache: new MutationCache({ onError }),
  defaultOptions: {
    // A server on this machine answers while the browser is offline.
    queries: { retry: false, networkMode: 'always' },
    // Results hold secrets that are shown once.
    mutations: { gcTime: 0, networkMode: 'always' },
  },
});
