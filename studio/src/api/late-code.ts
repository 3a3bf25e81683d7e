import { queryOptions } from '@tanstack/react-query';

/** Code that is fetched when first needed. A query, and not `lazy`, which would take the page down if that failed. */
export const lateCode = <Module>(name: string, load: () => Promise<Module>) =>
  queryOptions({
    queryKey: ['code', name],
    staleTime: Infinity,
    gcTime: Infinity,
    queryFn: () =>
      load().catch(() => {
        throw new Error(`The ${name} did not load: check your connection, then reload this page.`);
      }),
  });
