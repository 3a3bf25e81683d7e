import { useInfiniteQuery } from '@tanstack/react-query';
import { call, type Input, type Output, useRead, useWrite } from '../../api/operations.ts';

export type Edit = Output<'list_edits'>['edits'][number];
export type Instruction = Pick<Input<'edit_project'>, 'prompt' | 'pictures' | 'element'>;
export type PointedElement = NonNullable<Instruction['element']>;
export type Editing = ReturnType<typeof useEditing>;

/** A project's edits, oldest first, and the way to ask for another. */
export function useEditing(project_id: string, onSend: () => void) {
  const model = useRead('get_model', {});
  const start = useWrite('edit_project');
  const pages = useInfiniteQuery({
    queryKey: ['operation', 'list_edits', { project_id }, 'pages'],
    queryFn: ({ pageParam }) => call('list_edits', { project_id, offset: pageParam }),
    initialPageParam: 0,
    getNextPageParam: ({ nextOffset }) => nextOffset,
  });
  // A new edit shifts the offsets, so two pages can hold the same one.
  const byId = new Map(pages.data?.pages.flatMap(({ edits }) => edits.map((edit) => [edit.runId, edit] as const)));
  const edits = [...byId.values()].reverse();
  const running = edits.find(({ status }) => status === 'running');
  const lacksModel = model.data?.ready === false;
  return {
    pages,
    edits,
    running,
    lacksModel,
    isSending: start.isPending,
    canSend: !lacksModel && !running && !start.isPending,
    refusal: start.error,
    send(instruction: Instruction, onSuccess?: () => void) {
      start.mutate({ project_id, wait: 0, ...instruction }, { onSuccess });
      onSend();
    },
  };
}
