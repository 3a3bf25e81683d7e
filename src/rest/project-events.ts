import { setTimeout as sleep } from 'node:timers/promises';
import type { RecordsChanged } from '../core/backend.ts';
import { serverEvent } from '../core/http.ts';
import { heartbeatMilliseconds } from '../edits/follow.ts';
import { findProject } from '../projects/find.ts';
import type { Store } from '../store/store.ts';
import { eventStream, type Follower } from './event-stream.ts';

/** Each event has a studio read everything again, so a busy app's changes are told in batches. */
const batchMilliseconds = 250;

interface News {
  projectIds: Set<string>;
  /** The data of `records` events. */
  records: Set<string>;
  heartbeat?: true;
  /** Anything may have changed: so it is at first, and after this node has missed events. */
  anything?: true;
}

/** What has changed since the last batch: in one project, or in any. The first batch comes at once. */
async function* newsOf({ events }: Store, only: string | undefined, signal: AbortSignal): AsyncGenerator<News> {
  const none = (): News => ({ projectIds: new Set(), records: new Set() });
  let news: News = { ...none(), anything: true };
  let woken = Promise.withResolvers<void>();
  const wake = () => woken.resolve();
  function onProject(projectId: string) {
    if (only !== undefined && projectId !== only) return;
    news.projectIds.add(projectId);
    wake();
  }
  function onRecords({ projectId, stage, collection }: RecordsChanged) {
    if (projectId !== only) return;
    news.records.add(JSON.stringify({ stage, collection }));
    wake();
  }
  function onReset() {
    news.anything = true;
    wake();
  }
  events.on('project', onProject).on('runs', onProject).on('records', onRecords).on('reset', onReset);
  signal.addEventListener('abort', wake);
  const heartbeat = setInterval(() => {
    news.heartbeat = true;
    wake();
  }, heartbeatMilliseconds);
  try {
    while (!signal.aborted) {
      const batch = news;
      [news, woken] = [none(), Promise.withResolvers()];
      yield batch;
      await sleep(batchMilliseconds);
      await woken.promise;
    }
  } finally {
    clearInterval(heartbeat);
    events.off('project', onProject).off('runs', onProject).off('records', onRecords).off('reset', onReset);
    signal.removeEventListener('abort', wake);
  }
}

/** Tells when to read again: one project with its records or, with no `projectId`, any project of the account. */
export async function projectEvents(store: Store, follower: Follower, projectId?: string): Promise<Response> {
  const { userId } = follower.caller;
  if (projectId !== undefined) await findProject(store.db, { id: projectId, userId });
  const own = store.db
    .selectFrom('projects')
    .select(['id as projectId', 'version', 'publishedVersion', 'lastRunId', 'deletedAt'])
    .where('userId', '=', userId);

  return eventStream(store, follower, async function* (signal) {
    for await (const { projectIds, records, heartbeat, anything } of newsOf(store, projectId, signal)) {
      if (anything && projectId) projectIds.add(projectId);
      else if (anything) yield serverEvent('project', '{}');
      if (heartbeat) yield ': following\n\n';
      for (const data of records) yield serverEvent('records', data);
      const changed = projectIds.size > 0 ? await own.where('id', 'in', [...projectIds]).execute() : [];
      for (const { deletedAt, ...project } of changed) {
        yield serverEvent('project', JSON.stringify(project));
        if (projectId && deletedAt !== null) return;
      }
    }
  });
}
