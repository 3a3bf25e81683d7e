import { z } from 'zod';
import * as keys from '../../accounts/keys.ts';
import { limits } from '../../core/limits.ts';
import { flag, keyName, wholeNumber } from '../arguments.ts';
import { defineOperation } from '../operation.ts';
import { isoTime, isoTimeOrNull, timestamp } from '../project-view.ts';

const keyId = z.string().describe('From list_keys.');

const keyView = z.object({
  id: z.string(),
  name: z.string(),
  hint: z.string().describe("The key's first characters."),
  readOnly: z.boolean(),
  createdAt: timestamp,
  lastUsedAt: timestamp.nullable().describe('To within a minute.'),
  expiresAt: timestamp.nullable(),
});

const viewKey = (key: keys.Key) => ({
  ...key,
  readOnly: key.readOnly === 1,
  createdAt: isoTime(key.createdAt),
  lastUsedAt: isoTimeOrNull(key.lastUsedAt),
  expiresAt: isoTimeOrNull(key.expiresAt),
});

export const listKeys = defineOperation({
  name: 'list_keys',
  title: 'List API keys',
  description: "Lists the account's API keys, newest first, without their secrets.",
  route: 'GET /keys',
  only: 'session',
  input: {},
  output: { keys: z.array(keyView) },
  run: async (_, { store, caller }) => ({ keys: (await keys.listKeys(store.db, caller.userId)).map(viewKey) }),
});

export const createKey = defineOperation({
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
    const { key, secret } = await store.db.transaction().execute((db) => keys.addKey(db, caller.userId, options));
    return { key: viewKey(key), secret };
  },
});

export const renameKey = defineOperation({
  name: 'rename_key',
  title: 'Rename an API key',
  description: "Changes a key's name. Its secret stays the same.",
  route: 'PATCH /keys/{key_id}',
  only: 'session',
  input: { key_id: keyId, name: keyName },
  output: { key: keyView },
  async run({ key_id, name }, { store, caller }) {
    return { key: viewKey(await keys.renameKey(store.db, caller.userId, key_id, name)) };
  },
});

export const revokeKey = defineOperation({
  name: 'revoke_key',
  title: 'Revoke an API key',
  description: 'Deletes a key, which stops working at once.',
  route: 'DELETE /keys/{key_id}',
  only: 'session',
  input: { key_id: keyId },
  output: {},
  async run({ key_id }, { store, caller }) {
    await keys.revokeKey(store.db, caller.userId, key_id);
    store.events.emit('revoked', caller.userId);
    return {};
  },
});
