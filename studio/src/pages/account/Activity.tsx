import { useInfiniteQuery } from '@tanstack/react-query';
import { History } from 'lucide-react';
import { call, type Output } from '../../api/operations.ts';
import { Submit } from '../../components/Form.tsx';
import { Empty, List } from '../../components/List.tsx';
import { Loaded } from '../../components/Loaded.tsx';
import { Failure } from '../../components/Notice.tsx';
import { Section } from '../../components/Page.tsx';
import { formatMoment } from '../../components/Time.tsx';

type Entry = Output<'list_activity'>['activity'][number];

const credentials: Record<Entry['credential'], string> = {
  key: 'the key',
  token: 'the assistant',
  session: 'you, in the studio',
  edit: 'an edit',
  'password-link': 'a password link',
  server: "the server's command line",
};

export function Activity() {
  const query = useInfiniteQuery({
    queryKey: ['operation', 'list_activity', 'pages'],
    queryFn: ({ pageParam: offset }) => call('list_activity', { offset }),
    initialPageParam: 0,
    getNextPageParam: ({ nextOffset }) => nextOffset,
    select: ({ pages }) => ({
      keptDays: pages[0]?.keptDays,
      // A change made between two pages pushes an entry onto both.
      entries: [...new Map(pages.flatMap(({ activity }) => activity).map((entry) => [entry.id, entry])).values()],
    }),
  });
  const period = query.data ? ` in the last ${query.data.keptDays} days` : '';
  return (
    <Section title="Activity" description={`What was changed${period}, and by which key or assistant.`}>
      <Loaded query={query}>
        {({ entries }) =>
          entries.length > 0 ? (
            <>
              <List>
                {entries.map((entry) => (
                  <Change key={entry.id} {...entry} />
                ))}
              </List>
              <Failure error={query.error} />
              {query.hasNextPage && (
                <Submit
                  action={{ isPending: query.isFetchingNextPage, error: null }}
                  variant="outline"
                  className="self-center"
                  onClick={() => query.fetchNextPage()}
                >
                  Older activity
                </Submit>
              )}
            </>
          ) : (
            <Empty icon={History} title="No changes">
              Each change to your apps or your account is listed here.
            </Empty>
          )
        }
      </Loaded>
    </Section>
  );
}

function Change({ at, title, door, credential, credentialName, projectName, collection, version }: Entry) {
  const details = [collection, version && `version ${version}`].filter(Boolean).join(', ');
  return (
    <li className="flex flex-wrap items-baseline justify-between gap-x-4 px-4 py-2.5 text-sm">
      <div className="min-w-0 grow basis-64 wrap-anywhere">
        <p>
          <span className="font-medium">{title}</span>
          {projectName && ' · '}
          <bdi>{projectName}</bdi>
          {details && `, ${details}`}
        </p>
        <p className="text-muted-foreground">
          {door === 'upload-link' ? 'Through a link made by' : 'By'} {credentials[credential]}{' '}
          <bdi className="text-foreground">{credentialName}</bdi>
        </p>
      </div>
      <time dateTime={at} className="whitespace-nowrap text-muted-foreground">
        {formatMoment(at)}
      </time>
    </li>
  );
}
