/** Every row in the database, less what a reading request may touch: times of last use, guesses, and pictures kept for an hour. */
export async function everythingStored(server) {
  const db = server.db();
  const rowsOf = ({ name }) =>
    name === 'blobs' ? db.selectFrom(name).select('hash') : db.selectFrom(name).selectAll();
  // The queue keeps its own tables in another schema.
  const lasting = (await db.introspection.getTables()).filter(
    ({ name, schema = 'public' }) => schema === 'public' && !['screenshots', 'guesses'].includes(name),
  );
  const tables = await Promise.all(lasting.map((table) => rowsOf(table).execute()));
  return tables.flatMap((rows) => rows.map(({ lastUsedAt: _, ...row }) => JSON.stringify(row))).sort();
}
