import { z } from 'zod';
import { listKeys } from '../../accounts/keys.ts';
import { keyView, viewKey } from '../key-view.ts';
import { defineOperation } from '../operation.ts';

export default defineOperation({
  name: 'list_keys',
  title: 'List API keys',
  description: "Lists the account's API keys, newest first, without their secrets.",
  route: 'GET /keys',
  only: 'session',
  input: {},
  output: { keys: z.array(keyView) },
  run: async (_, { store, caller }) => ({ keys: (await listKeys(store.db, caller.userId)).map(viewKey) }),
});
