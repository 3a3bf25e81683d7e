/** Every row in the database, less the times of last use, which any request may move. */
export async function everythingStored(server) {
  const db = server.db();
  const rowsOf = ({ name }) =>
    name === 'blobs' ? db.selectFrom(name).select('hash') : db.selectFrom(name).selectAll();
  const tables = await Promise.all((await db.introspection.getTables()).map((table) => rowsOf(table).execute()));
  return tables.flatMap((rows) => rows.map(({ lastUsedAt: _, ...row }) => JSON.stringify(row))).sort();
}
