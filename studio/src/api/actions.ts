import { useMutation, useQueryClient } from '@tanstack/react-query';

/** Like `useWrite`, for a write that takes several steps. A failure may follow a change, so it reads again too. */
export function useAction<Input, Output>(run: (input: Input) => Promise<Output>) {
  const client = useQueryClient();
  return useMutation({ mutationFn: run, onSettled: () => client.invalidateQueries({ queryKey: ['operation'] }) });
}

/** Asks for a link only when it is wanted, since links expire, and has the browser save the file. */
export function useDownload<Input, Output extends { downloadUrl?: string }>(ask: (input: Input) => Promise<Output>) {
  return useMutation({
    mutationFn: ask,
    onSuccess: ({ downloadUrl }) =>
      Object.assign(document.createElement('a'), { href: downloadUrl, download: '' }).click(),
  });
}

/** Every page of a paged result. Later pages get the first, so that they can ask for the same version. */
export async function allPages<Page extends { nextOffset?: number | null }>(
  read: (offset: number, first?: Page) => Promise<Page>,
): Promise<[Page, ...Page[]]> {
  const pages: [Page, ...Page[]] = [await read(0)];
  for (let next = pages[0].nextOffset; next; next = pages.at(-1)?.nextOffset) pages.push(await read(next, pages[0]));
  return pages;
}
