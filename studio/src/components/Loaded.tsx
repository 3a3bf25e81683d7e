import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Skeleton } from '@/components/ui/skeleton';
import { ApiError } from '../api/request.ts';
import { Failure } from './Notice.tsx';

const passing = new Set(['unreachable', 'unavailable', 'internal', 'rate_limited']);

/** A query's result, or its loading or failure state. */
export function Loaded<Data>({ query, children }: { query: UseQueryResult<Data>; children(data: Data): ReactNode }) {
  if (query.data !== undefined) return children(query.data);
  if (!query.error) {
    return (
      <div role="status" aria-label="Loading" className="space-y-2">
        <Skeleton className="h-14" />
        <Skeleton className="h-14 opacity-60" />
      </div>
    );
  }
  return (
    <div className="space-y-3">
      <Failure error={query.error} />
      {query.error instanceof ApiError && passing.has(query.error.code) && (
        <Button variant="outline" onClick={() => query.refetch()}>
          Try again
        </Button>
      )}
    </div>
  );
}
