import { GitCommitHorizontal, RotateCcw, Sparkles } from 'lucide-react';
import { Link } from 'react-router';
import { Button } from '@/components/ui/button';
import { type Output, useRead } from '../../../api/operations.ts';
import { versionAddress } from '../addresses.ts';
import type { Edit, Editing } from '../use-editing.ts';
import { Turn } from './Turn.tsx';

type Version = Output<'list_versions'>['versions'][number];

/** Versions that no edit made: an assistant's own changes, saves in the Code tab and restores. */
function otherVersions(versions: Version[], { edits, running, pages }: Editing): Version[] {
  const made = new Set(edits.filter(({ changedFiles }) => changedFiles?.length).map(({ version }) => version));
  const since = (pages.hasNextPage && edits[0]?.startedAt) || '';
  return versions.filter(({ version, createdAt }) => {
    const mayBeRunningEdit = running && createdAt > running.startedAt;
    return version > 1 && !made.has(version) && createdAt >= since && !mayBeRunningEdit;
  });
}

function Empty({ lacksModel }: Editing) {
  return (
    <div className="my-auto flex flex-col items-center gap-2 px-6 text-center">
      <span className="mb-1 rounded-xl bg-accent p-2.5 text-accent-foreground">
        <Sparkles className="size-5" />
      </span>
      <h2 className="text-base font-semibold">{lacksModel ? 'No changes yet' : 'What should change?'}</h2>
      <p className="text-balance text-muted-foreground">
        {lacksModel
          ? 'What your assistant changes shows up here by itself.'
          : 'Say it in your own words, attach a picture, or select a part of the preview.'}
      </p>
    </div>
  );
}

type Props = { projectId: string; editing: Editing; onReuse(edit: Edit): void };

export function Conversation({ projectId, editing, onReuse }: Props) {
  const { edits, pages, lacksModel } = editing;
  const versions = useRead('list_versions', { project_id: projectId }).data?.versions ?? [];
  const turns = edits.map((edit) => ({
    at: edit.startedAt,
    view: (
      <Turn key={edit.runId} edit={edit}>
        {!edit.ok && edit === edits.at(-1) && !lacksModel && (
          <Button variant="outline" size="sm" className="h-8" onClick={() => onReuse(edit)}>
            <RotateCcw /> Use this instruction again
          </Button>
        )}
      </Turn>
    ),
  }));
  const changes = otherVersions(versions, editing).map(({ version, message, createdAt }) => ({
    at: createdAt,
    view: (
      <Link
        key={version}
        to={versionAddress(projectId, version)}
        className="flex items-center gap-2 rounded-xs text-xs text-muted-foreground hover:text-foreground [a+&]:-mt-3"
      >
        <GitCommitHorizontal className="size-4 shrink-0" />
        <span className="shrink-0 font-medium">Version {version}</span> <span className="truncate">{message}</span>
      </Link>
    ),
  }));
  const entries = [...changes.reverse(), ...turns].sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  return (
    <>
      {pages.hasNextPage && (
        <Button variant="ghost" size="sm" disabled={pages.isFetchingNextPage} onClick={() => pages.fetchNextPage()}>
          Show earlier edits
        </Button>
      )}
      {entries.length === 0 ? <Empty {...editing} /> : entries.map(({ view }) => view)}
    </>
  );
}
