import { useSyncExternalStore } from 'react';

/** Text that is typed but not saved, with the file that it started from. */
export interface Draft {
  text: string;
  base: { hash: string | undefined; content: string };
}

type Drafts = ReadonlyMap<string, Draft>;

// Kept outside React, so that drafts outlive the tab and the workspace.
const byProject = new Map<string, Drafts>();
const listeners = new Set<() => void>();
const none: Drafts = new Map();

export const draftsOf = (projectId: string) => byProject.get(projectId) ?? none;

export function setDraft(projectId: string, path: string, draft: Draft | undefined) {
  const drafts = new Map(draftsOf(projectId));
  if (draft) drafts.set(path, draft);
  else drafts.delete(path);
  byProject.set(projectId, drafts);
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useDrafts = (projectId: string) => useSyncExternalStore(subscribe, () => draftsOf(projectId));

addEventListener('beforeunload', (event) => {
  if ([...byProject.values()].some(({ size }) => size > 0)) event.preventDefault();
});
