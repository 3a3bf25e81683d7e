import { FilePlus, PenLine, Trash2, Upload } from 'lucide-react';
import { useState } from 'react';
import { limits, megabytes } from '../../../../../src/core/limits.ts';
import { useAction } from '../../../api/actions.ts';
import { call, type Input } from '../../../api/operations.ts';
import { ActionDialog } from '../../../components/ActionDialog.tsx';
import { Field } from '../../../components/Form.tsx';
import { IconButton } from '../IconButton.tsx';
import { draftsOf, setDraft } from './drafts.ts';
import { exactChange, type Listing, readListing, tidyPath } from './files.ts';

/** Shows `path`, among the files as a change left them. */
export type OnChanged = (listing: Listing, path?: string) => void;

type Props = { listing: Listing; onChanged: OnChanged };

async function change({ projectId, version }: Listing, changes: Input<'change_files'>['changes']) {
  const saved = await call('change_files', { project_id: projectId, base_version: version, changes });
  return readListing(projectId, saved.version);
}

const pathField = { name: 'path', autoCapitalize: 'none', autoComplete: 'off', spellCheck: false } as const;

export function NewFile({ listing, onChanged }: Props) {
  const action = useAction(async (path: string) => {
    if (listing.hashes.has(path)) throw new Error(`${path} exists already: choose another name.`);
    onChanged(await change(listing, [{ path, content: '' }]), path);
  });
  return (
    <ActionDialog
      trigger={
        <IconButton label="New file">
          <FilePlus />
        </IconButton>
      }
      title="New file"
      description="Folders in the path are made for you."
      confirm="Make file"
      action={action}
      input={({ path = '' }) => tidyPath(path)}
    >
      <Field label="Path" placeholder="src/pages/About.tsx" {...pathField} />
    </ActionDialog>
  );
}

export function UploadFiles({ listing, onChanged }: Props) {
  const [files, setFiles] = useState<File[]>([]);
  const [folder, setFolder] = useState('public');
  const pathOf = (file: File) => tidyPath(`${folder.trim()}/${file.name}`);
  const replaced = files.map(pathOf).filter((path) => listing.hashes.has(path));
  const action = useAction(async (chosen: File[]) => {
    if (chosen.reduce((bytes, { size }) => bytes + size, 0) > limits.fileBytes) {
      throw new Error(`One upload holds up to ${megabytes(limits.fileBytes)}: choose fewer or smaller files.`);
    }
    const changes = await Promise.all(chosen.map((file) => exactChange(pathOf(file), file)));
    onChanged(await change(listing, changes), changes[0]?.path);
  });
  return (
    <ActionDialog
      trigger={
        <IconButton label="Upload files" onClick={() => setFiles([])}>
          <Upload />
        </IconButton>
      }
      title="Upload files"
      description="A file in public is served as it is: public/logo.png is at /logo.png."
      confirm={replaced.length > 0 ? 'Replace' : 'Upload'}
      action={action}
      input={() => files}
    >
      <Field
        label="Files"
        type="file"
        multiple
        hint={replaced.length > 0 ? `This replaces ${replaced.join(', ')}.` : undefined}
        onChange={({ target }) => setFiles([...(target.files ?? [])])}
      />
      <Field
        label="Folder"
        {...pathField}
        required={false}
        value={folder}
        onChange={({ target }) => setFolder(target.value)}
      />
    </ActionDialog>
  );
}

export function RenameFile({ listing, path, onChanged }: Props & { path: string }) {
  const { projectId } = listing;
  const action = useAction(async (target: string) => {
    if (target === path) return;
    const renamed = await change(listing, [{ path, move_to: target }]);
    const draft = draftsOf(projectId).get(path);
    setDraft(projectId, path, undefined);
    if (draft) setDraft(projectId, target, draft);
    onChanged(renamed, target);
  });
  return (
    <ActionDialog
      trigger={
        <IconButton label="Rename file">
          <PenLine />
        </IconButton>
      }
      title={`Rename ${path}`}
      description="Files that import it are not changed."
      confirm="Rename"
      action={action}
      input={(values) => tidyPath(values.path ?? '')}
    >
      <Field label="Path" defaultValue={path} {...pathField} />
    </ActionDialog>
  );
}

export function DeleteFile({ listing, path, onChanged }: Props & { path: string }) {
  const action = useAction(async (doomed: string) => {
    const left = await change(listing, [{ path: doomed, delete: true }]);
    setDraft(listing.projectId, doomed, undefined);
    onChanged(left);
  });
  const unsaved = draftsOf(listing.projectId).has(path) ? ' Your unsaved changes to it will be lost.' : '';
  return (
    <ActionDialog
      trigger={
        <IconButton label="Delete file">
          <Trash2 />
        </IconButton>
      }
      title={`Delete ${path}?`}
      description={`Earlier versions in the history keep it.${unsaved}`}
      confirm="Delete"
      destructive
      action={action}
      input={() => path}
    />
  );
}
