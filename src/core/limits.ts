const megabyte = 1024 * 1024;

/** Every size that a caller can run into. docs/errors-and-limits.md lists them for users. */
export const limits = {
  requestBytes: 40 * megabyte,
  fileBytes: 25 * megabyte,
  projectBytes: 250 * megabyte,
  filesInProject: 10_000,
  changesInCall: 500,
  pathCharacters: 240,
  nameCharacters: 100,
  knowledgeCharacters: 10_000,
  instructionCharacters: 4_000,
  messageCharacters: 500,
  queryCharacters: 200,
  /** What a page's entries or text may take as JSON, so that the whole result stays under 40,000. */
  pageCharacters: 36_000,
  statusWaitSeconds: 50,
  trashDays: 30,
  linkSeconds: 3600,
} as const;

export function megabytes(bytes: number): string {
  return `${Math.ceil(bytes / megabyte)} MB`;
}
