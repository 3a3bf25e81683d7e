import { z } from 'zod';
import { listConnections } from '../../accounts/grants/connections.ts';
import { isoTime, isoTimeOrNull } from '../../core/time.ts';
import { defineOperation } from '../operation.ts';
import { timestamp } from '../project-view.ts';

const connectionView = z.object({
  id: z.string(),
  name: z.string().describe('As the assistant gave it.'),
  readOnly: z.boolean(),
  createdAt: timestamp,
  lastUsedAt: timestamp.nullable(),
});

export default defineOperation({
  name: 'list_connections',
  title: 'List connected assistants',
  description: 'Lists the assistants that have been approved to act for the account.',
  route: 'GET /connections',
  only: 'session',
  input: {},
  output: { connections: z.array(connectionView) },
  async run(_, { store, caller }) {
    const found = await listConnections(store.db, caller.userId);
    return {
      connections: found.map(({ id, name, readOnly, createdAt, lastUsedAt }) => {
        return { id, name, readOnly, createdAt: isoTime(createdAt), lastUsedAt: isoTimeOrNull(lastUsedAt) };
      }),
    };
  },
});
