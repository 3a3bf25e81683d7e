import { type ReactElement, useId, useState } from 'react';
import { Label } from '@/components/ui/label';
import { Textarea } from '@/components/ui/textarea';
import { useAction } from '../../../api/actions.ts';
import { call } from '../../../api/operations.ts';
import { ActionDialog } from '../../../components/ActionDialog.tsx';
import { Field, type Values } from '../../../components/Form.tsx';
import { ChoiceField } from '../tab.tsx';
import {
  type Collection,
  changedValues,
  type DeclaredField,
  inputName,
  isShortened,
  type Place,
  type StoredRecord,
  typedValue,
} from './values.ts';

type Props = { place: Place; collection: Collection; record?: StoredRecord; trigger(onOpen: () => void): ReactElement };

/** Adds a record, or edits `record`. */
export function RecordDialog({ place, collection: { name, fields }, record: newest, trigger }: Props) {
  // The form is compared with the record that filled it, even if the app has changed that since.
  const [record, setRecord] = useState(newest);
  const action = useAction(async (form: Values) => {
    const values = changedValues(fields, form, record);
    if (record && Object.keys(values).length === 0) return;
    const change = record ? { id: String(record.id), update: values } : { create: values };
    await call('change_records', { ...place, collection: name, changes: [change] }).catch((error: Error) => {
      error.message = error.message.replace(/^Nothing was changed, because of changes\[0\]\. /, '');
      throw error;
    });
  });
  return (
    <ActionDialog
      trigger={trigger(() => setRecord(newest))}
      title={record ? 'Edit record' : 'Add record'}
      description={`In ${name}, in the ${place.stage} data.${record ? ` Its id is ${record.id}.` : ''}`}
      confirm={record ? 'Save' : 'Add'}
      action={action}
      input={(form) => form}
    >
      {fields.map((field) => (
        <ValueField key={field.name} field={field} record={record} />
      ))}
    </ActionDialog>
  );
}

function ValueField({ field, record }: { field: DeclaredField; record?: StoredRecord }) {
  const id = useId();
  const { name, type, options = [] } = field;
  const defaultValue = typedValue(field, record ? record[name] : field.default);
  const shared = { name: inputName(field), defaultValue, required: Boolean(field.required) && !record };
  if (type === 'file' || isShortened(record, name)) {
    const why = type === 'file' ? 'Files are uploaded in the app itself.' : 'Too long to edit here: use CSV.';
    return <Field label={name} disabled required={false} hint={why} />;
  }
  if (type === 'boolean') {
    return (
      <ChoiceField
        label={name}
        {...shared}
        choices={[
          ['', 'Not set'],
          ['true', 'Yes'],
          ['false', 'No'],
        ]}
      />
    );
  }
  if (type === 'select') {
    // A value that is no longer an option must not be cleared by a save of another field.
    const choices = [...new Set(['', ...options, defaultValue])];
    return <ChoiceField label={name} {...shared} choices={choices.map((option) => [option, option || 'Not set'])} />;
  }
  if (type === 'number') return <Field label={name} type="number" step="any" {...shared} />;
  if (type === 'date') return <Field label={name} hint="Such as 2030-01-31, or 2030-01-31T09:30:00Z." {...shared} />;
  if (type === 'reference')
    return <Field label={name} hint={`The id of a record in ${field.collection}.`} {...shared} />;
  return (
    <div className="space-y-1.5">
      <Label htmlFor={id}>{name}</Label>
      <Textarea
        id={id}
        rows={1}
        placeholder={type === 'json' ? 'JSON' : undefined}
        className={`field-sizing-content max-h-60 min-h-10 ${type === 'json' ? 'font-mono' : ''}`}
        {...shared}
      />
    </div>
  );
}
