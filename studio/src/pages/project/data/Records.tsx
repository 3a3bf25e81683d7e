import { Pencil, Plus, Table2, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { Button } from '@/components/ui/button';
import { useWrite } from '../../../api/operations.ts';
import { ActionDialog } from '../../../components/ActionDialog.tsx';
import { Empty } from '../../../components/List.tsx';
import { Notice } from '../../../components/Notice.tsx';
import { IconButton } from '../IconButton.tsx';
import { Toolbar } from '../tab.tsx';
import { ExportCsv, ImportCsv } from './Csv.tsx';
import { addedColumn, PagedTable } from './PagedTable.tsx';
import { RecordDialog } from './RecordDialog.tsx';
import type { Collection, DeclaredField, Place, StoredRecord } from './values.ts';

type Props = { place: Place; collection: Collection };

export function Records({ place, collection }: Props) {
  const [imported, setImported] = useState<string>();
  const columns = collection.fields.map((field) => ({
    name: field.name,
    cell: (record: StoredRecord) => <Value field={field} value={record[field.name]} />,
  }));
  return (
    <>
      <Toolbar>
        <h2 className="mr-auto truncate text-sm font-medium">{collection.name}</h2>
        <ImportCsv place={place} collection={collection.name} onImported={setImported} />
        <ExportCsv place={place} collection={collection.name} />
        <RecordDialog
          place={place}
          collection={collection}
          trigger={(onOpen) => (
            <Button size="sm" className="h-8" onClick={onOpen}>
              <Plus /> Add record
            </Button>
          )}
        />
      </Toolbar>
      <div className="space-y-2 px-3 pt-3 empty:hidden">
        {!collection.inUse && <Notice tone="warning">No running app shows these records now. They are kept.</Notice>}
        {imported && <Notice tone="success">{imported}</Notice>}
      </div>
      <PagedTable
        place={place}
        collection={collection.name}
        columns={[...columns, addedColumn]}
        empty={
          <Empty icon={Table2} title="No records yet">
            What people save in the app shows here. You can also add a record, or import a CSV file.
          </Empty>
        }
        actions={(record) => (
          <>
            <RecordDialog
              place={place}
              collection={collection}
              record={record}
              trigger={(onOpen) => (
                <IconButton label="Edit record" onClick={onOpen}>
                  <Pencil />
                </IconButton>
              )}
            />
            <DeleteRecord place={place} collection={collection} id={String(record.id)} />
          </>
        )}
      />
    </>
  );
}

function DeleteRecord({ place, collection, id }: Props & { id: string }) {
  return (
    <ActionDialog
      trigger={
        <IconButton label="Delete record">
          <Trash2 />
        </IconButton>
      }
      title="Delete this record?"
      description={`It leaves ${collection.name} in the ${place.stage} data. Records have no history, so this cannot be undone.`}
      confirm="Delete"
      destructive
      action={useWrite('change_records')}
      input={() => ({ ...place, collection: collection.name, changes: [{ id, delete: true }] })}
    />
  );
}

function Value({ field, value }: { field: DeclaredField; value: unknown }) {
  if (value === null || value === undefined) return <span className="text-muted-foreground">–</span>;
  if (field.type === 'file' && typeof value === 'object') {
    const { name, url } = value as { name: string; url: string };
    return (
      <a href={url} download className="link">
        {name}
      </a>
    );
  }
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  const text = (typeof value === 'string' ? value : JSON.stringify(value)).slice(0, 300);
  return <bdi title={text}>{text}</bdi>;
}
