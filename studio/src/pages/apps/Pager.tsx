import { useEffect } from 'react';
import { Link, useSearchParams } from 'react-router';
import { Button } from '@/components/ui/button';

export const useOffset = () => Math.max(0, Number.parseInt(useSearchParams()[0].get('offset') ?? '', 10) || 0);

type Props = { total: number; offset: number; nextOffset: number | null };

/** The page is in the address, so Back leads to the one before. */
export function Pager({ total, offset, nextOffset }: Props) {
  const [params, setParams] = useSearchParams();
  const at = (start: number) => `?${new URLSearchParams({ ...Object.fromEntries(params), offset: String(start) })}`;
  const emptied = offset > 0 && offset >= total;
  useEffect(() => {
    if (emptied) setParams(at(0), { replace: true });
  });
  if (offset === 0 && nextOffset === null) return null;
  const link = (start: number, label: string) => (
    <Button asChild variant="outline" size="sm">
      <Link to={at(start)} onClick={() => scrollTo(0, 0)}>
        {label}
      </Link>
    </Button>
  );
  return (
    <nav aria-label="Pages" className="flex items-center gap-2 text-sm text-muted-foreground">
      <span className="mr-auto">
        {offset + 1}–{nextOffset ?? total} of {total}
      </span>
      {offset > 0 && link(0, 'Newest')}
      {nextOffset !== null && link(nextOffset, 'Older')}
    </nav>
  );
}
