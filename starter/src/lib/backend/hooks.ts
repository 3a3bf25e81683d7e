import { useEffect, useMemo, useSyncExternalStore } from 'react';
import { createLoader } from './loader';
import { type Fields, getRecord, listRecords, type Page, type Query, type Stored } from './records';
import type { BackendError } from './request';
import { getSession, onSessionChange } from './session';

const useSession = () => useSyncExternalStore(onSessionChange, getSession);

/** `user` is null for a visitor, and while `loading`. */
export function useUser() {
  const { user, loading } = useSession();
  return { user, loading, isAdmin: user?.role === 'admin' };
}

/** Each user and question has a loader of its own, so no render shows the answer to another. */
function useLoader<Value>(
  collection: string | null,
  live: boolean,
  question: unknown,
  load: (collection: string, pages: number) => Promise<Value>,
) {
  const key = JSON.stringify([useSession().token, collection, live, question]);
  // The key holds everything that `load` reads.
  const loader = useMemo(() => createLoader(collection, live, load), [key]);
  useEffect(loader.start, [loader.start]);
  return { ...useSyncExternalStore(loader.subscribe, loader.getState), loader };
}

async function loadPages<T>(collection: string, query: Query<T>, pages: number): Promise<Page<T>> {
  const first = await listRecords(collection, query);
  let { records, nextCursor } = first;
  for (let loaded = 1; loaded < pages && nextCursor; loaded++) {
    const page = await listRecords(collection, { ...query, total: false, cursor: nextCursor });
    records = records.concat(page.records);
    nextCursor = page.nextCursor;
  }
  // A record that is changed between two pages may be on both.
  return { ...first, records: [...new Map(records.map((record) => [record.id, record])).values()], nextCursor };
}

const noRecords: never[] = [];

/** A list that keeps itself up to date. A null collection loads nothing. */
export function useRecords<T = Fields>(
  collection: string | null,
  { live = true, ...query }: NoInfer<Query<T>> & { live?: boolean } = {},
) {
  const { value, loader, ...state } = useLoader(collection, live, query, (name, pages) =>
    loadPages<T>(name, query, pages),
  );
  const records: Stored<T>[] = value?.records ?? noRecords;
  const { loadMore, refresh } = loader;
  return { ...state, records, total: value?.total, hasMore: Boolean(value?.nextCursor), loadMore, refresh };
}

/** One record that keeps itself up to date. It is null if there is no id, or the record is hidden or gone. */
export function useRecord<T = Fields>(
  collection: string,
  id: string | null | undefined,
  { live = true, expand }: Pick<Query, 'expand'> & { live?: boolean } = {},
) {
  const { value, loading, error, loader } = useLoader(id ? collection : null, live, [id, expand], (name) =>
    getRecord<T>(name, id ?? '', { expand }).catch((refusal: BackendError) => {
      if (refusal.status === 404) return null;
      throw refusal;
    }),
  );
  return { record: value ?? null, loading, error, refresh: loader.refresh };
}
