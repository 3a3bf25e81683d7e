import { queryOptions, useMutation } from '@tanstack/react-query';
import { createContext, use } from 'react';
import { request } from './request.ts';

export interface Session {
  account: { id: string; email: string; role: string } | null;
  signup: 'invite' | 'open';
  /** Why nobody can sign in. */
  unavailable?: string;
  mcpUrl: string;
  /** Whether hosted assistants could reach `mcpUrl`. */
  publicAddress: boolean;
}

export const sessionQuery = queryOptions({
  queryKey: ['session'],
  queryFn: () => request<Session>('GET', '/api/session'),
});

export const SessionContext = createContext<Session | undefined>(undefined);

export const useSession = () => use(SessionContext) as Session;

/** Changes who is signed in, then loads `destination` afresh, so that nothing of the last person stays in memory. */
export function useSessionChange(path: '/sign-in' | '/sign-up' | '/sign-out' | '/link/use', destination: string) {
  return useMutation({
    mutationFn: (body: object) => request('POST', `/api/session${path}`, body),
    onSuccess: () => location.replace(destination),
  });
}
