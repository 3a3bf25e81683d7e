export interface CheckTables {
  /** A thumbnail's content is among the blobs. */
  passes: { siteHash: string; path: string; thumbnailHash: string | null; createdAt: number };
  thumbnails: { projectId: string; version: number; hash: string };
  /** Kept only as long as their links last. */
  screenshots: { hash: string; expiresAt: number; content: Uint8Array };
}
