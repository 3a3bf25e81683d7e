import { LRUCache } from 'lru-cache';
import { changedPaths, type Tree } from '../core/tree.ts';
import { batches } from './batches.ts';
import type { Database } from './schema.ts';

/** Where a span ends while its content is still the newest. */
const stillCurrent = 2 ** 31 - 1;

export type Trees = ReturnType<typeof createTrees>;

/**
 * The files of every version. A row spans the versions in which a path had one content,
 * so saving a version costs what it changed, however large the project is.
 */
export function createTrees(db: Database, table: 'sourceFiles' | 'siteFiles') {
  const cache = new LRUCache<string, Tree>({ maxSize: 100_000, sizeCalculation: (tree) => tree.size + 10 });

  return {
    /** `version` must exist: a saved version's tree never changes, so it is cached for good. */
    async read(projectId: string, version: number): Promise<Tree> {
      const cached = cache.get(`${projectId}/${version}`);
      if (cached) return cached;
      const rows = await db
        .selectFrom(table)
        .select(['path', 'hash', 'bytes'])
        .where('projectId', '=', projectId)
        .where('toVersion', '>', version)
        .where('fromVersion', '<=', version)
        .execute();
      const tree = new Map(rows.map(({ path, hash, bytes }) => [path, { hash, bytes }]));
      cache.set(`${projectId}/${version}`, tree);
      return tree;
    },

    async write(transaction: Database, projectId: string, version: number, before: Tree, after: Tree): Promise<void> {
      for (const paths of batches(changedPaths(before, after))) {
        await transaction
          .updateTable(table)
          .set({ toVersion: version })
          .where('projectId', '=', projectId)
          .where('toVersion', '=', stillCurrent)
          .where('path', 'in', paths)
          .execute();
        const rows = paths.flatMap((path) => {
          const ref = after.get(path);
          const span = { projectId, path, fromVersion: version, toVersion: stillCurrent };
          return ref ? { ...span, hash: ref.hash, bytes: ref.bytes } : [];
        });
        if (rows.length > 0) await transaction.insertInto(table).values(rows).execute();
      }
    },

    /** Spares the next read its query. Only for a version whose transaction has committed. */
    remember(projectId: string, version: number, tree: Tree): void {
      // A busy project keeps two trees, which its newest diff needs, and pushes no other project's out.
      cache.delete(`${projectId}/${version - 2}`);
      cache.set(`${projectId}/${version}`, tree);
    },
  };
}
