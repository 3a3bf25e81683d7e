import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { CircleAlert, FileQuestion, FolderTree } from 'lucide-react';
import { startTransition, useMemo, useState } from 'react';
import { useLocation, useSearchParams } from 'react-router';
import { Button } from '@/components/ui/button';
import { cn } from '@/lib/utils';
import { useRead } from '../../../api/operations.ts';
import { Empty } from '../../../components/List.tsx';
import { Loaded } from '../../../components/Loaded.tsx';
import { Choice, type TabProps, Toolbar } from '../tab.tsx';
import { draftsOf, useDrafts } from './drafts.ts';
import { NewFile, type OnChanged, UploadFiles } from './FileActions.tsx';
import { FileTree } from './FileTree.tsx';
import { type Listing, listingQuery } from './files.ts';
import { OpenFile } from './OpenFile.tsx';

export function CodeTab({ project }: TabProps) {
  const query = useQuery({ ...listingQuery(project.id, project.version), placeholderData: keepPreviousData });
  return (
    <div className={cn('@container h-full min-h-0', !query.data && 'p-4')}>
      <Loaded query={query}>{(listing) => <Files key={listing.projectId} listing={listing} />}</Loaded>
    </div>
  );
}

function Files({ listing: read }: { listing: Listing }) {
  // A change made here is known before the project has been read again.
  const [made, setMade] = useState(read);
  const listing = made.version > read.version ? made : read;
  const { projectId, hashes } = listing;
  const [, setSearch] = useSearchParams();
  const location = useLocation();
  const [treeShown, setTreeShown] = useState(false);
  const drafts = useDrafts(projectId);
  // A file with unsaved text stays in the tree even if someone deletes it.
  const paths = [...new Set([...hashes.keys(), ...drafts.keys()])];

  const { asked, target } = useMemo(() => {
    const search = new URLSearchParams(location.search);
    const line = Math.trunc(Number(search.get('line')));
    const asked = search.get('file') ?? [...draftsOf(projectId).keys()].at(-1);
    return { asked, target: line > 0 ? { line } : undefined };
  }, [location, projectId]);
  const path = asked ?? ['src/App.tsx', 'index.html'].find((usual) => hashes.has(usual)) ?? paths[0] ?? '';

  function open(file?: string, line?: number) {
    setSearch({ ...(file && { file }), ...(line && { line: String(line) }) }, { replace: true });
    setTreeShown(false);
  }
  const onChanged: OnChanged = (changed, file) =>
    startTransition(() => {
      setMade(changed);
      open(file);
    });

  return (
    <div className="flex h-full flex-col @xl:flex-row">
      <nav aria-label="Files" className="flex max-h-2/3 shrink-0 flex-col @xl:max-h-none @xl:w-56 @xl:border-r">
        <Toolbar>
          <span className="mr-auto hidden text-sm font-medium @xl:inline">Files</span>
          <Button
            variant="ghost"
            size="sm"
            className="mr-auto -ml-2 @xl:hidden"
            aria-expanded={treeShown}
            onClick={() => setTreeShown(!treeShown)}
          >
            <FolderTree /> Files
          </Button>
          <NewFile listing={listing} onChanged={onChanged} />
          <UploadFiles listing={listing} onChanged={onChanged} />
        </Toolbar>
        <div className={cn('overflow-y-auto p-1.5 @max-xl:border-b', !treeShown && '@max-xl:hidden')}>
          <FileTree paths={paths} current={path} unsaved={drafts} onOpen={open} />
        </div>
      </nav>
      <div className="flex min-h-0 min-w-0 flex-1 flex-col">
        {paths.includes(path) ? (
          <OpenFile key={path} listing={listing} path={path} target={target} onChanged={onChanged} />
        ) : (
          <div className="flex-1 p-4 wrap-anywhere">
            <Empty icon={FileQuestion} title="No such file">
              Version {listing.version} has no {path || 'files'}. Choose another file, or make one.
            </Empty>
          </div>
        )}
        <Problems projectId={projectId} onOpen={open} />
      </div>
    </div>
  );
}

function Problems({ projectId, onOpen }: { projectId: string; onOpen(path: string, line: number): void }) {
  const { data } = useRead('get_project', { project_id: projectId });
  if (!data?.problems) return null;
  return (
    <section aria-label="Build problems" className="max-h-1/3 shrink-0 overflow-y-auto border-t p-1.5">
      <p role="alert" className="flex items-center gap-2 px-2 py-1.5 text-sm font-medium text-destructive">
        <CircleAlert className="size-4 shrink-0" /> Version {data.project.version} is saved, but does not build
      </p>
      {data.problems.map(({ path, line, message }) => (
        <Choice
          key={`${path}:${line}:${message}`}
          type="button"
          className="block wrap-anywhere"
          onClick={() => onOpen(path, line)}
        >
          <span className="link font-mono text-xs">
            {path}:{line}
          </span>{' '}
          {message}
        </Choice>
      ))}
    </section>
  );
}
