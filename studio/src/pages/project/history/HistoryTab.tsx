import { useInfiniteQuery } from '@tanstack/react-query';
import { ExternalLink, RotateCcw } from 'lucide-react';
import { useState } from 'react';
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

export function HistoryTab({ project }: TabProps) {
  const [chosen, setChosen] = useState<number>();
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
  return (
    <div className={cn('@container h-full min-h-0', !query.data && 'p-4')}>
      <Loaded query={query}>
        {(versions) => {
          const shown = versions.find(({ version }) => version === chosen) ?? (versions[0] as Entry);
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
              <Version project={project} entry={shown} onRestored={() => setChosen(undefined)} />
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
  const panel = 'relative mt-0 min-h-0 flex-1 focus-visible:-outline-offset-2';
  return (
    <Tabs defaultValue="changes" className="flex min-h-0 min-w-0 flex-1 flex-col">
      <Toolbar className="@md:gap-x-3">
        <h2 className="text-sm font-medium">Version {version}</h2>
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
