import { useQueryClient } from '@tanstack/react-query';
import { useEventStream } from './use-event-stream.ts';

const types = ['project', 'records'];
const readsRecords = /record|collection|user/;

/** Reads the page again when anyone changes the project: an assistant, another tab or the app's visitors. */
export function useProjectEvents(projectId: string) {
  const client = useQueryClient();
  useEventStream(`/projects/${projectId}/events`, types, ({ type }) =>
    client.invalidateQueries({
      queryKey: ['operation'],
      predicate: ({ queryKey: [, name] }) => type === 'project' || readsRecords.test(String(name)),
    }),
  );
}
