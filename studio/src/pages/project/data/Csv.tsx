import { Download, Upload } from 'lucide-react';
import { useState } from 'react';
import { Button } from '@/components/ui/button';
import { limits, megabytes } from '../../../../../src/core/limits.ts';
import { useAction, useDownload } from '../../../api/actions.ts';
import { call, type Input } from '../../../api/operations.ts';
import { ActionDialog } from '../../../components/ActionDialog.tsx';
import { Field, Submit, type Values } from '../../../components/Form.tsx';
import { Failure } from '../../../components/Notice.tsx';
import { ChoiceField } from '../tab.tsx';
import type { Place } from './values.ts';

type Props = { place: Place; collection: string };

export function ExportCsv({ place, collection }: Props) {
  const download = useDownload(() => call('export_csv', { ...place, collection }));
  return (
    <>
      <Submit
        action={download}
        variant="ghost"
        size="sm"
        className="h-8 px-2"
        aria-label="Export CSV"
        onClick={() => download.mutate(undefined)}
      >
        <Download /> <span className="@max-md:sr-only">Export</span>
      </Submit>
      <div className="order-last w-full empty:hidden">
        <Failure error={download.error} />
      </div>
    </>
  );
}

export function ImportCsv({ place, collection, onImported }: Props & { onImported(summary: string): void }) {
  const [file, setFile] = useState<File>();
  const action = useAction(async ({ decimalMark, dateOrder }: Values) => {
    if (!file || file.size > limits.app.csvBytes) {
      throw new Error(`A CSV file holds up to ${megabytes(limits.app.csvBytes)}: split it, and import each part.`);
    }
    const hints = { decimal_mark: decimalMark || undefined, date_order: dateOrder || undefined };
    const input = { ...place, collection, ...hints } as Input<'import_csv'>;
    const { created, updated, unchanged, ignoredColumns } = await call('import_csv', input, file);
    const ignored = ignoredColumns.length > 0 ? ` Ignored columns: ${ignoredColumns.join(', ')}.` : '';
    onImported(`Imported: ${created} added, ${updated} updated, ${unchanged} unchanged.${ignored}`);
  });
  const detected: [string, string] = ['', 'Work it out'];
  return (
    <ActionDialog
      trigger={
        <Button variant="ghost" size="sm" className="h-8 px-2" aria-label="Import CSV">
          <Upload /> <span className="@max-md:sr-only">Import</span>
        </Button>
      }
      title={`Import into ${collection}`}
      description={`Headings name the fields. A row with a record's id updates it, and any other is added to the ${place.stage} data. If one row is wrong, none is taken.`}
      confirm="Import"
      action={action}
      input={(values) => values}
    >
      <Field
        label="CSV file"
        type="file"
        accept=".csv,.tsv,.txt"
        onChange={({ target }) => setFile(target.files?.[0])}
      />
      <div className="grid gap-4 sm:grid-cols-2">
        <ChoiceField
          label="Decimal mark"
          name="decimalMark"
          choices={[detected, ['point', 'Point: 4.50'], ['comma', 'Comma: 4,50']]}
        />
        <ChoiceField
          label="Date order"
          name="dateOrder"
          choices={[detected, ['day-first', 'Day first'], ['month-first', 'Month first']]}
        />
      </div>
    </ActionDialog>
  );
}
