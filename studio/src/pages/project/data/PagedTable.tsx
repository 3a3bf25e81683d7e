import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Table, TableBody, TableCell, TableHead, TableHeader, TableRow } from '@/components/ui/table';
import { useRead } from '../../../api/operations.ts';
import { Loaded } from '../../../components/Loaded.tsx';
import { formatMoment } from '../../../components/Time.tsx';
import { IconButton } from '../IconButton.tsx';
import type { Place, StoredRecord } from './values.ts';

export type Column = { name: string; cell(record: StoredRecord): ReactNode };

export const addedColumn: Column = {
  name: 'Added',
  cell: ({ createdAt }) => <span className="text-muted-foreground">{formatMoment(String(createdAt))}</span>,
};

type Props = {
  place: Place;
  collection: string;
  columns: Column[];
  empty: ReactNode;
  actions(record: StoredRecord): ReactNode;
};

export function PagedTable({ place, collection, columns, empty, actions }: Props) {
  // Pages differ in length, so the way back is remembered.
  const [trail, setTrail] = useState<number[]>([]);
  const query = useRead('list_records', { ...place, collection, offset: trail.at(-1) ?? 0 });
  if (trail.length > 0 && query.data?.records.length === 0) setTrail(trail.slice(0, -1));
  return (
    <div className="min-h-0 flex-1 space-y-2 overflow-y-auto p-3">
      <Loaded query={query}>
        {({ records, total, offset, nextOffset }) =>
          total === 0 ? (
            empty
          ) : (
            <>
              <div className="overflow-hidden rounded-lg border bg-card">
                <Table aria-label={collection}>
                  <TableHeader>
                    <tr>
                      {columns.map(({ name }) => (
                        <TableHead key={name}>{name}</TableHead>
                      ))}
                      <TableHead className="sticky right-0 shadow-[inset_1px_0_var(--border)] bg-card">
                        <span className="sr-only">Actions</span>
                      </TableHead>
                    </tr>
                  </TableHeader>
                  <TableBody>
                    {records.map((record) => (
                      <TableRow key={String(record.id)} className="group hover:bg-muted">
                        {columns.map(({ name, cell }) => (
                          <TableCell key={name} className="max-w-64 truncate py-2">
                            {cell(record)}
                          </TableCell>
                        ))}
                        <TableCell className="sticky right-0 shadow-[inset_1px_0_var(--border)] w-0 bg-card px-1.5 py-1 whitespace-nowrap group-hover:bg-muted">
                          {actions(record)}
                        </TableCell>
                      </TableRow>
                    ))}
                  </TableBody>
                </Table>
              </div>
              <div className="flex items-center justify-end gap-1 text-xs text-muted-foreground">
                <span role="status" className="px-1">
                  {offset + 1}–{offset + records.length} of {total.toLocaleString()}
                </span>
                <IconButton
                  label="Previous page"
                  disabled={trail.length === 0}
                  onClick={() => setTrail(trail.slice(0, -1))}
                >
                  <ChevronLeft />
                </IconButton>
                <IconButton
                  label="Next page"
                  disabled={nextOffset === null}
                  onClick={() => setTrail([...trail, nextOffset ?? 0])}
                >
                  <ChevronRight />
                </IconButton>
              </div>
            </>
          )
        }
      </Loaded>
    </div>
  );
}
