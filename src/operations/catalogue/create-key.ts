import { z } from 'zod';
import { addKey } from '../../accounts/keys.ts';
import { limits } from '../../core/limits.ts';
import { flag, keyName, wholeNumber } from '../arguments.ts';
import { keyView, viewKey } from '../key-view.ts';
import { defineOperation } from '../operation.ts';

export default defineOperation({
  name: 'create_key',
  title: 'Make an API key',
  description: 'Makes an API key. Its secret is given this once.',
  route: 'POST /keys',
  only: 'session',
  input: {
    name: keyName,
    read_only: flag().default(false).describe('The key may call the reading operations only.'),
    expires_in_days: wholeNumber(1)
      .refine(
        (days) => days <= limits.keyDays,
        `is over ${limits.keyDays}: leave it out for a key that does not expire`,
      )
      .optional(),
  },
  output: { key: keyView, secret: z.string() },
  async run({ name, read_only, expires_in_days }, { store, caller }) {
    const options = { name, readOnly: read_only, expiresInDays: expires_in_days };
    const { key, secret } = await store.db.transaction().execute((db) => addKey(db, caller.userId, options));
    return { key: viewKey(key), secret };
  },
});
