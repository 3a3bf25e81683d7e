export const activityDoors = ['mcp', 'rest', 'upload-link', 'command-line'] as const;
export const activityCredentials = ['key', 'token', 'session', 'edit', 'password-link', 'server'] as const;

export interface ActivityEntry {
  id: string;
  userId: string;
  /** Since 1970. Finer than other times, so that changes in one millisecond keep their order. */
  microseconds: number;
  action: string;
  title: string;
  door: (typeof activityDoors)[number];
  credential: (typeof activityCredentials)[number];
  credentialId: string | null;
  credentialName: string | null;
  projectId: string | null;
  projectName: string | null;
  version: number | null;
  collection: string | null;
  subjectId: string | null;
  requestId: string | null;
}
