import { useMutation, useQueryClient } from '@tanstack/react-query';
import { call } from '../../../api/operations.ts';
import { type Draft, draftsOf, setDraft } from './drafts.ts';
import { exactChange, fileQuery, listingQuery, readListing } from './files.ts';
import { editorText, storedText } from './stored-text.ts';

/**
 * Saves a draft over the file whose hash is `over`, whatever happened to other files. If the file is another by now,
 * nothing is saved and the result is undefined. The draft goes only once the saved file can show in its place.
 */
export function useSave(projectId: string, path: string) {
  const client = useQueryClient();
  const readAgain = () => client.invalidateQueries({ queryKey: ['operation'] });

  async function save({ draft, over }: { draft: Draft; over: string | undefined }) {
    const newest = await readListing(projectId);
    if (newest.hashes.get(path) !== over) return void (await readAgain());
    const saved = await call('change_files', {
      project_id: projectId,
      changes: [await exactChange(path, new Blob([storedText(draft.base.content, draft.text)]))],
      base_version: newest.version,
    });
    const listing = await client.fetchQuery(listingQuery(projectId, saved.version));
    const { hash, content = '' } = await client.fetchQuery(fileQuery(listing, path));
    await readAgain();
    // Typing goes on while a save is under way, and with no draft left it has gone back to the old text.
    const text = draftsOf(projectId).get(path)?.text ?? editorText(draft.base.content);
    setDraft(projectId, path, text === draft.text ? undefined : { text, base: { hash, content } });
    return saved;
  }
  return useMutation({ mutationFn: save, onError: readAgain });
}
