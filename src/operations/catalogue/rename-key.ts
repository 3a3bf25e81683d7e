import { renameKey } from '../../accounts/keys.ts';
import { keyName } from '../arguments.ts';
import { keyId, keyView, viewKey } from '../key-view.ts';
import { defineOperation } from '../operation.ts';

export default defineOperation({
  name: 'rename_key',
  title: 'Rename an API key',
  description: "Changes a key's name. Its secret stays the same.",
  route: 'PATCH /keys/{key_id}',
  only: 'session',
  input: { key_id: keyId, name: keyName },
  output: { key: keyView },
  async run({ key_id, name }, { store, caller }) {
    return { key: viewKey(await renameKey(store.db, caller.userId, key_id, name)) };
  },
});
