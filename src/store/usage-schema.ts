export interface UsageTables {
  /** What a project's versions and its edits' pictures have added up to. */
  projectUsage: { projectId: string; bytes: number };
  /** Never less than what the account has: only additions are counted in. */
  accountUsage: { userId: string; projects: number; bytes: number };
}
