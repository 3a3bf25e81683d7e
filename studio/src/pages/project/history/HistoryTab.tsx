import { useInfiniteQuery } from '@tanstack/react-query';
import { ExternalLink, RotateCcw } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { useSearchParams } from 'react-router';
import { Button } from '@/components/ui/button';
import { Tabs, TabsContent, TabsList, TabsTrigger } from '@/components/ui/tabs';
import { cn } from '@/lib/utils';
import { useAction } from '../../../api/actions.ts';
import { call, type Output } from '../../../api/operations.ts';
import { ActionDialog } from '../../../components/ActionDialog.tsx';
import { Submit } from '../../../components/Form.tsx';
import { Loaded } from '../../../components/Loaded.tsx';
import { Failure, Notice, Status } from '../../../components/Notice.tsx';
import { formatMoment } from '../../../components/Time.tsx';
import { Frame } from '../preview/Frame.tsx';
import { Choice, type TabProps, Toolbar } from '../tab.tsx';
import { Diff } from './Diff.tsx';

type Entry = Output<'list_versions'>['versions'][number];

const reveal = (element: HTMLElement | null) => void element?.scrollIntoView({ block: 'nearest' });

export function HistoryTab({ project }: TabProps) {
  const [search, setSearch] = useSearchParams();
  const asked = Number(search.get('version'));
  const chosen = Number.isInteger(asked) && asked >= 1 && asked <= project.version ? asked : undefined;
  const setChosen = (version?: number) => setSearch(version ? { version: String(version) } : {}, { replace: true });
  const query = useInfiniteQuery({
    queryKey: ['operation', 'list_versions', 'pages', project.id],
    queryFn: ({ pageParam: offset }) => call('list_versions', { project_id: project.id, offset }),
    initialPageParam: 0,
    getNextPageParam: ({ nextOffset }) => nextOffset,
    // A version made between two pages pushes an entry onto both.
    select: ({ pages }) => [
      ...new Map(pages.flatMap(({ versions }) => versions).map((entry) => [entry.version, entry])).values(),
    ],
  });
  const { data, isFetching, isError, fetchNextPage } = query;
  const oldestRead = data?.at(-1)?.version ?? 0;
  useEffect(() => {
    if (chosen && chosen < oldestRead && !isFetching && !isError) void fetchNextPage();
  }, [chosen, oldestRead, isFetching, isError, fetchNextPage]);
  return (
    <div className={cn('@container h-full min-h-0', !query.data && 'p-4')}>
      <Loaded query={query}>
        {(versions) => {
          const shown = chosen ? versions.find(({ version }) => version === chosen) : versions[0];
          return (
            <div className="flex h-full flex-col @2xl:flex-row">
              <nav
                aria-label="Versions"
                className="max-h-1/3 shrink-0 overflow-y-auto border-b p-1.5 @2xl:max-h-none @2xl:w-72 @2xl:border-r @2xl:border-b-0"
              >
                {versions.map((entry) => (
                  <Choice
                    key={entry.version}
                    type="button"
                    className="block space-y-1 px-2.5 py-2"
                    ref={entry === shown ? reveal : undefined}
                    aria-current={entry === shown}
                    onClick={() => setChosen(entry.version)}
                  >
                    <bdi className="line-clamp-2 font-medium wrap-anywhere">{entry.message}</bdi>
                    <span className="flex flex-wrap items-center gap-x-2 gap-y-1 text-xs text-muted-foreground">
                      Version {entry.version} · {formatMoment(entry.createdAt)}
                      {entry.published && <Status tone="success">Live</Status>}
                      {!entry.working && <Status tone="warning">Does not build</Status>}
                    </span>
                  </Choice>
                ))}
                <Failure error={query.error} />
                {query.hasNextPage && (
                  <Submit
                    action={{ isPending: query.isFetchingNextPage, error: null }}
                    variant="ghost"
                    size="sm"
                    className="w-full"
                    onClick={() => query.fetchNextPage()}
                  >
                    Older versions
                  </Submit>
                )}
              </nav>
              {shown && <Version project={project} entry={shown} onRestored={() => setChosen()} />}
            </div>
          );
        }}
      </Loaded>
    </div>
  );
}

function Version({ project, entry, onRestored }: TabProps & { entry: Entry; onRestored(): void }) {
  const { version, previewUrl } = entry;
  const restore = useAction(async (old: number) => {
    await call('restore_version', { project_id: project.id, version: old });
    onRestored();
  });
  // The Restore button goes once its version is the newest, and would take the keyboard's place with it.
  const title = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    if (restore.isSuccess) title.current?.focus();
  }, [restore.isSuccess]);
  const panel = 'relative mt-0 min-h-0 flex-1 focus-visible:-outline-offset-2';
  return (
    <Tabs defaultValue="changes" className="flex min-h-0 min-w-0 flex-1 flex-col">
      <Toolbar className="@md:gap-x-3">
        <h2 ref={title} tabIndex={-1} className="text-sm font-medium outline-none">
          Version {version}
        </h2>
        <TabsList aria-label="View" className="mr-auto p-0.5">
          <TabsTrigger value="changes">Changes</TabsTrigger>
          <TabsTrigger value="app">App</TabsTrigger>
        </TabsList>
        {previewUrl && (
          <Button asChild variant="ghost" size="icon" className="size-8 @max-md:hidden">
            <a href={previewUrl} target="_blank" rel="noreferrer" aria-label={`Open version ${version} in a new tab`}>
              <ExternalLink />
            </a>
          </Button>
        )}
        {(version !== project.version || restore.isPending) && (
          <ActionDialog
            trigger={
              <Button variant="outline" size="sm" className="h-8">
                <RotateCcw className="@max-md:hidden" /> Restore
              </Button>
            }
            title={`Restore version ${version}?`}
            description="Its files become a new version, so no history is lost. Records stay as they are, and so does the live app until you publish."
            confirm="Restore"
            action={restore}
            input={() => version}
          />
        )}
      </Toolbar>
      <TabsContent value="changes" className={cn(panel, 'space-y-3 overflow-y-auto p-3')}>
        <Diff projectId={project.id} from={version - 1} to={version} />
      </TabsContent>
      <TabsContent value="app" className={panel}>
        {previewUrl ? (
          <Frame key={previewUrl} address={previewUrl} ref={null} />
        ) : (
          <div className="p-3">
            <Notice tone="warning">Version {version} does not build, so there is no app to show.</Notice>
          </div>
        )}
      </TabsContent>
    </Tabs>
  );
}
