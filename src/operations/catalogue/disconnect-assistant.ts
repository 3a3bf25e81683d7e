import { z } from 'zod';
import { disconnect } from '../../accounts/grants/connections.ts';
import { Refusal } from '../../core/refusal.ts';
import { defineOperation } from '../operation.ts';

export default defineOperation({
  name: 'disconnect_assistant',
  title: 'Disconnect an assistant',
  description: "Withdraws an assistant's approval. Its tokens stop working at once.",
  route: 'DELETE /connections/{connection_id}',
  only: 'session',
  input: { connection_id: z.string().describe('From list_connections.') },
  output: {},
  async run({ connection_id }, { store, caller }) {
    if (await disconnect(store.db, caller.userId, connection_id)) return {};
    throw new Refusal('not_found', 'This account has no such connection: list its connections for their ids.');
  },
});
