import { z } from 'zod';
import * as connections from '../../accounts/grants/connections.ts';
import { Refusal } from '../../core/refusal.ts';
import { defineOperation } from '../operation.ts';
import { isoTime, isoTimeOrNull, timestamp } from '../project-view.ts';

const connectionView = z.object({
  id: z.string(),
  name: z.string().describe('As the assistant gave it.'),
  readOnly: z.boolean(),
  createdAt: timestamp,
  lastUsedAt: timestamp.nullable(),
});

export const listConnections = defineOperation({
  name: 'list_connections',
  title: 'List connected assistants',
  description: 'Lists the assistants that have been approved to act for the account.',
  route: 'GET /connections',
  only: 'session',
  input: {},
  output: { connections: z.array(connectionView) },
  async run(_, { store, caller }) {
    const found = await connections.listConnections(store.db, caller.userId);
    return {
      connections: found.map(({ id, name, readOnly, createdAt, lastUsedAt }) => {
        return { id, name, readOnly, createdAt: isoTime(createdAt), lastUsedAt: isoTimeOrNull(lastUsedAt) };
      }),
    };
  },
});

export const disconnectAssistant = defineOperation({
  name: 'disconnect_assistant',
  title: 'Disconnect an assistant',
  description: "Withdraws an assistant's approval. Its tokens stop working at once.",
  route: 'DELETE /connections/{connection_id}',
  only: 'session',
  input: { connection_id: z.string().describe('From list_connections.') },
  output: {},
  async run({ connection_id }, { store, caller }) {
    if (await connections.disconnect(store.db, caller.userId, connection_id)) return {};
    throw new Refusal('not_found', 'This account has no such connection: list its connections for their ids.');
  },
});
