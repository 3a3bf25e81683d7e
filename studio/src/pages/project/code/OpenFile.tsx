import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { structuredPatch } from 'diff';
import { Download, Undo2 } from 'lucide-react';
import { type KeyboardEvent, useMemo, useState } from 'react';
import { Button } from '@/components/ui/button';
import { useAction } from '../../../api/actions.ts';
import { lateCode } from '../../../api/late-code.ts';
import { ActionDialog } from '../../../components/ActionDialog.tsx';
import { Submit } from '../../../components/Form.tsx';
import { Loaded } from '../../../components/Loaded.tsx';
import { Failure, Notice } from '../../../components/Notice.tsx';
import { Hunks } from '../history/Diff.tsx';
import { IconButton } from '../IconButton.tsx';
import { counted, Toolbar } from '../tab.tsx';
import { draftsOf, setDraft, useDrafts } from './drafts.ts';
import { DeleteFile, type OnChanged, RenameFile } from './FileActions.tsx';
import { fileQuery, type Listing } from './files.ts';
import { useSave } from './save.ts';
import { editorText } from './stored-text.ts';

const editorQuery = lateCode('editor', () => import('./Editor.tsx'));

type Props = { listing: Listing; path: string; target?: { line: number }; onChanged: OnChanged };

export function OpenFile({ listing, path, target, onChanged }: Props) {
  const { projectId } = listing;
  const query = useQuery({ ...fileQuery(listing, path), placeholderData: keepPreviousData });
  const editor = useQuery(editorQuery);
  const file = query.data;
  const draft = useDrafts(projectId).get(path);
  const save = useSave(projectId, path);
  const discard = useAction(async () => {
    setDraft(projectId, path, undefined);
    save.reset();
    if (!listing.hashes.has(path)) onChanged(listing);
  });
  const text = draft?.text ?? (file?.content === undefined ? undefined : editorText(file.content));
  const conflict = draft && file && file.hash !== draft.base.hash && !save.isPending;

  function onChange(typed: string) {
    const base = draftsOf(projectId).get(path)?.base ?? { hash: file?.hash, content: file?.content ?? '' };
    setDraft(projectId, path, typed === editorText(base.content) ? undefined : { text: typed, base });
  }
  function saveOver(hash: string | undefined) {
    if (draft && !save.isPending) save.mutate({ draft, over: hash });
  }
  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== 's' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    saveOver(draft?.base.hash);
  }

  return (
    <section aria-label="Open file" onKeyDown={onKeyDown} className="flex min-h-0 flex-1 flex-col bg-card">
      <Toolbar>
        <h2 className="min-w-0 flex-1 basis-24 truncate font-mono text-[0.8125rem] font-medium">{path}</h2>
        <span role="status" className="px-1 text-xs text-muted-foreground">
          {draft ? 'Unsaved' : save.data && `Saved as version ${save.data.version}`}
        </span>
        {draft && (
          <ActionDialog
            trigger={
              <IconButton label="Discard changes">
                <Undo2 />
              </IconButton>
            }
            title="Discard your changes?"
            description={`What you typed in ${path} will be lost.`}
            confirm="Discard"
            destructive
            action={discard}
            input={() => undefined}
          />
        )}
        <RenameFile listing={listing} path={path} onChanged={onChanged} />
        <DeleteFile listing={listing} path={path} onChanged={onChanged} />
        {text !== undefined && (
          <Submit
            action={save}
            size="sm"
            className="h-8"
            variant={draft ? 'default' : 'outline'}
            aria-disabled={!draft}
            onClick={() => saveOver(draft?.base.hash)}
          >
            Save
          </Submit>
        )}
      </Toolbar>
      <div className="max-h-1/2 shrink-0 space-y-2 overflow-y-auto border-b p-3 empty:hidden">
        <Failure error={save.error ?? (text === undefined ? null : query.error)} />
        {conflict && (
          <Conflict
            before={draft.base.content}
            now={file.hash && file.content}
            deleted={!file.hash}
            onOverwrite={() => saveOver(file.hash)}
          />
        )}
        {!draft &&
          save.data?.fixes.map((fix) => (
            <Notice key={`${fix.path}:${fix.line}:${fix.message}`} tone="success">
              The build corrected {fix.path}: {fix.message}
            </Notice>
          ))}
      </div>
      {text === undefined ? (
        <div className="overflow-auto p-4">
          <Loaded query={query}>{(binary) => <BinaryFile path={path} {...binary} />}</Loaded>
        </div>
      ) : (
        <div className={editor.data ? 'contents' : 'p-4'}>
          <Loaded query={editor}>
            {({ Editor }) => <Editor path={path} text={text} target={target} onChange={onChange} />}
          </Loaded>
        </div>
      )}
    </section>
  );
}

function Conflict({
  before,
  now,
  deleted,
  onOverwrite,
}: {
  before: string;
  now?: string;
  deleted: boolean;
  onOverwrite(): void;
}) {
  const [comparing, setComparing] = useState(false);
  const hunks = useMemo(
    () => (comparing ? structuredPatch('', '', editorText(before), editorText(now ?? '')).hunks : undefined),
    [comparing, before, now],
  );
  return (
    <>
      <Notice tone="warning">
        This file was {deleted ? 'deleted' : 'changed'} while you were editing it. Your text is below, and is not saved.
        <div className="mt-2 flex flex-wrap gap-2">
          {now !== undefined && (
            <Button size="sm" variant="outline" aria-expanded={comparing} onClick={() => setComparing(!comparing)}>
              See what changed
            </Button>
          )}
          <Button size="sm" variant="outline" onClick={onOverwrite}>
            Save mine anyway
          </Button>
        </div>
      </Notice>
      {hunks && <Hunks hunks={hunks} />}
    </>
  );
}

function BinaryFile({
  path,
  bytes,
  type,
  downloadUrl,
}: {
  path: string;
  bytes: number;
  type?: string;
  downloadUrl?: string;
}) {
  return (
    <div className="flex flex-col items-center gap-3 py-8 text-center text-sm text-muted-foreground">
      {type?.startsWith('image/') && (
        <img src={downloadUrl} alt={path} className="max-h-80 max-w-full rounded-lg border bg-muted" />
      )}
      <p>
        {type} · {counted(bytes, 'byte')}
      </p>
      <Button asChild variant="outline" size="sm">
        <a href={downloadUrl} download>
          <Download /> Download
        </a>
      </Button>
    </div>
  );
}
