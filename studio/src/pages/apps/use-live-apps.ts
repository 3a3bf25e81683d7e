import { useQueryClient } from '@tanstack/react-query';
import { useEventStream } from '../project/use-event-stream.ts';

const types = ['project'];

/** Reads the lists of apps again whenever one of the account's apps changes, from wherever. */
export function useLiveApps(): void {
  const client = useQueryClient();
  useEventStream('/events', types, () => {
    for (const name of ['list_projects', 'list_trash'])
      void client.invalidateQueries({ queryKey: ['operation', name] });
  });
}
