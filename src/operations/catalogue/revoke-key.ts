import { revokeKey } from '../../accounts/keys.ts';
import { keyId } from '../key-view.ts';
import { defineOperation } from '../operation.ts';

export default defineOperation({
  name: 'revoke_key',
  title: 'Revoke an API key',
  description: 'Deletes a key, which stops working at once.',
  route: 'DELETE /keys/{key_id}',
  only: 'session',
  input: { key_id: keyId },
  output: {},
  async run({ key_id }, { store, caller }) {
    await revokeKey(store.db, caller.userId, key_id);
    store.events.emit('revoked', caller.userId);
    return {};
  },
});
