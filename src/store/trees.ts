import type { ExpressionBuilder } from 'kysely';
import { LRUCache } from 'lru-cache';
import { changedPaths, type Tree } from '../core/tree.ts';
import { batches } from './batches.ts';
import type { Events } from './events.ts';
import type { Database, Tables } from './schema.ts';

/** Where a span ends while its content is still the newest. */
const stillCurrent = 2 ** 31 - 1;

export type Trees = ReturnType<typeof createTrees>;

const dropped = (db: Database, projectId: string, version: number) =>
  db
    .selectFrom('versions')
    .select('version')
    .where('projectId', '=', projectId)
    .where('version', '=', version)
    .where('siteDroppedAt', 'is not', null);

/** The versions that the row of `siteFiles` spans at which a query is. */
export const versionsIn = ({ selectFrom }: ExpressionBuilder<Tables, 'siteFiles'>) =>
  selectFrom('versions')
    .select('version')
    .whereRef('versions.projectId', '=', 'siteFiles.projectId')
    .whereRef('version', '>=', 'fromVersion')
    .whereRef('version', '<', 'toVersion');

/** Of the output that these versions span, deletes what only dropped versions have. The transaction holds the project's row. */
export async function deleteUnservedFiles(transaction: Database, projectId: string, first: number, last: number) {
  await transaction
    .deleteFrom('siteFiles')
    .where('projectId', '=', projectId)
    .where('toVersion', '>', first)
    .where('fromVersion', '<=', last)
    .where((span) =>
      span.not(span.exists(versionsIn(span).where('problems', 'is', null).where('siteDroppedAt', 'is', null))),
    )
    .execute();
}

/** Unlike its sources, a version's build output can be dropped and made again. */
export function createSiteTrees(db: Database, events: Events): Trees {
  const sites = createTrees(db, 'siteFiles');
  events.on('sites', (projectId, versions) => sites.forget({ projectId, versions })).on('reset', sites.forget);
  return sites;
}

/**
 * The files of every version. A row spans the versions in which a path had one content,
 * so saving a version costs what it changed, however large the project is.
 */
export function createTrees(db: Database, table: 'sourceFiles' | 'siteFiles') {
  const cache = new LRUCache<string, Tree>({ maxSize: 100_000, sizeCalculation: (tree) => tree.size + 10 });
  let timesForgotten = 0;

  return {
    /** `version` must exist. A site that was dropped is empty, whatever files it shares with its neighbours. */
    async read(projectId: string, version: number): Promise<Tree> {
      const cached = cache.get(`${projectId}/${version}`);
      if (cached) return cached;
      const forgottenBefore = timesForgotten;
      const rows = await db
        .selectFrom(table)
        .select(['path', 'hash', 'bytes'])
        .where('projectId', '=', projectId)
        .where('toVersion', '>', version)
        .where('fromVersion', '<=', version)
        .$if(table === 'siteFiles', (query) =>
          query.where(({ not, exists }) => not(exists(dropped(db, projectId, version)))),
        )
        .execute();
      const tree = new Map(rows.map(({ path, hash, bytes }) => [path, { hash, bytes }]));
      if (tree.size > 0 && timesForgotten === forgottenBefore) cache.set(`${projectId}/${version}`, tree);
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

    /** Gives an older version another tree, and leaves its neighbours theirs. The transaction holds the project's row. */
    async replace(transaction: Database, projectId: string, version: number, tree: Tree): Promise<void> {
      const covering = await transaction
        .deleteFrom(table)
        .where('projectId', '=', projectId)
        .where('toVersion', '>', version)
        .where('fromVersion', '<=', version)
        .returningAll()
        .execute();
      const spans = [
        ...covering.flatMap((span) => [
          { ...span, toVersion: version },
          { ...span, fromVersion: version + 1 },
        ]),
        ...[...tree].map(([path, { hash, bytes }]) => ({
          projectId,
          path,
          hash,
          bytes,
          fromVersion: version,
          toVersion: version + 1,
        })),
      ];
      for (const rows of batches(spans.filter(({ fromVersion, toVersion }) => fromVersion < toVersion))) {
        await transaction.insertInto(table).values(rows).execute();
      }
    },

    /** Drops what is cached of these versions, or of all. */
    forget(of?: { projectId: string; versions: number[] }): void {
      timesForgotten++;
      if (!of) cache.clear();
      else for (const version of of.versions) cache.delete(`${of.projectId}/${version}`);
    },

    /** Spares the next read its query. Only for a version whose transaction has committed. */
    remember(projectId: string, version: number, tree: Tree): void {
      // A busy project keeps two trees, which its newest diff needs, and pushes no other project's out.
      cache.delete(`${projectId}/${version - 2}`);
      cache.set(`${projectId}/${version}`, tree);
    },
  };
}
