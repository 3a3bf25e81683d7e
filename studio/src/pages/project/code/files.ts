import { queryOptions } from '@tanstack/react-query';
import { limits } from '../../../../../src/core/limits.ts';
import { allPages } from '../../../api/actions.ts';
import { base64In, dataUrlOf } from '../../../api/data-url.ts';
import { call, type Output } from '../../../api/operations.ts';

/** One version's files: each path with its hash. */
export interface Listing {
  projectId: string;
  version: number;
  hashes: ReadonlyMap<string, string>;
}

export async function readListing(projectId: string, version?: number): Promise<Listing> {
  const pages = await allPages<Output<'list_hashes'>>((offset, first) =>
    call('list_hashes', { project_id: projectId, version: first?.version ?? version, offset }),
  );
  const hashes = new Map(pages.flatMap(({ files }) => files.map(({ path, hash }) => [path, hash] as const)));
  return { projectId, version: pages[0].version, hashes };
}

export const listingQuery = (projectId: string, version: number) =>
  queryOptions({
    queryKey: ['listing', projectId, version],
    queryFn: () => readListing(projectId, version),
    staleTime: Infinity,
  });

/** A whole file, however many pages it takes. A binary file has no `content`, and a link that expires. */
export function fileQuery({ projectId, version, hashes }: Listing, path: string) {
  const hash = hashes.get(path);
  return queryOptions({
    queryKey: ['file', projectId, path, hash],
    staleTime: (limits.linkSeconds * 1000) / 2,
    async queryFn(): Promise<{ hash?: string; content?: string; bytes: number; type?: string; downloadUrl?: string }> {
      if (!hash) return { content: '', bytes: 0 };
      const pages = await allPages((offset) => call('read_file', { project_id: projectId, path, version, offset }));
      const { content, bytes, type, downloadUrl } = pages[0];
      return { hash, bytes, type, downloadUrl, content: content && pages.map((page) => page.content).join('') };
    },
  });
}

/** Base64 is stored to the byte, whereas plain content is checked for a model's slips, such as a Markdown fence. */
export async function exactChange(path: string, content: Blob) {
  return { path, content: base64In(await dataUrlOf(content, path)), encoding: 'base64' as const };
}

/** A typed path as the server spells it. */
export const tidyPath = (typed: string) =>
  typed
    .normalize()
    .trim()
    .split(/[\\/]/)
    .filter((part) => part !== '' && part !== '.')
    .join('/');
