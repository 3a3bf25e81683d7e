import { type Expression, type SqlBool, sql } from 'kysely';
import type { Tables } from '../../store/schema.ts';
import type { Store } from '../../store/store.ts';

/** One round of collection. */
export interface Pass {
  store: Store;
  now: number;
  /** Comes between steps. It lets requests in, and throws if the pass must end. */
  pause(): Promise<void>;
}

export const rowsInStep = 200;

/** `key` lists the columns that tell the table's rows apart. */
export async function deleteInSteps<Table extends keyof Tables>(
  { store, pause }: Pass,
  table: Table,
  key: (keyof Tables[Table] & string)[],
  condition: Expression<SqlBool>,
): Promise<void> {
  const columns = sql.join(key.map((column) => sql.id(column)));
  const some = sql`select ${columns} from ${sql.id(table)} where ${condition} limit ${sql.lit(rowsInStep)}`;
  // Postgres looks at the outer condition again once it has a row that someone was changing.
  const step = sql`delete from ${sql.id(table)} where (${columns}) in (${some}) and ${condition}`;
  while ((await step.execute(store.db)).numAffectedRows) await pause();
}
