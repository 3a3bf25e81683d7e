/** The column types that the two engines spell differently. */
export const columnTypes = {
  sqlite: { bytes: 'blob', timestamp: 'date', json: 'text', clustered: 'without rowid' },
  postgres: { bytes: 'bytea', timestamp: 'timestamptz', json: 'jsonb', clustered: '' },
};

/** One step of the stored format, as SQL statements. A released one never changes. */
export type Migration = (types: typeof columnTypes.sqlite) => string[];
