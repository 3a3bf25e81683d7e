import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import type { operations } from '../../../src/operations/catalogue.ts';
import type { Method } from '../../../src/operations/operation.ts';
import { request } from './request.ts';

type Declared = NonNullable<(typeof operations)[number]['types']>;
type Name = Declared['name'];
export type Input<N extends Name> = Extract<Declared, { name: N }>['input'];
export type Output<N extends Name> = Extract<Declared, { name: N }>['output'];

/** Filled in from the catalogue by vite.config.ts. */
declare const OPERATION_ROUTES: Record<Name, { method: Method; path: string }>;
const routes = OPERATION_ROUTES;

/** `file` is the body, for an operation that takes one. */
export function call<N extends Name>(name: N, input: Input<N>, file?: Blob): Promise<Output<N>> {
  const { method, path } = routes[name];
  const given = new Map(Object.entries(input).filter(([, value]) => value !== undefined));
  const address = `/api/v1${path}`.replace(/\{(\w+)\}/g, (_, argument) => {
    const value = given.get(argument);
    given.delete(argument);
    return encodeURIComponent(String(value));
  });
  if (!file && (method === 'POST' || method === 'PATCH')) return request(method, address, Object.fromEntries(given));
  return request(
    method,
    `${address}?${new URLSearchParams([...given].map(([key, value]) => [key, String(value)]))}`,
    file,
  );
}

export function readOptions<N extends Name>(name: N, input: Input<N>) {
  return { queryKey: ['operation', name, input], queryFn: () => call(name, input) };
}

export function useRead<N extends Name>(name: N, input: Input<N>) {
  return useQuery(readOptions(name, input));
}

/** It is done once everything on the page has been read again. */
export function useWrite<N extends Name>(name: N) {
  const client = useQueryClient();
  return useMutation({
    mutationFn: (input: Input<N>) => call(name, input),
    onSuccess: () => client.invalidateQueries({ queryKey: ['operation'] }),
  });
}
