import { randomBytes, randomUUID } from 'node:crypto';
import { sha256 } from '../core/tree.ts';
import type { Database } from '../store/schema.ts';
import type { Caller } from './caller.ts';

const keyPrefix = 'sth_';

/** Returns the key, this once. It is 192 random bits, so a plain hash is enough to store. */
export async function createKey(db: Database, userId: string, name: string): Promise<string> {
  const key = keyPrefix + randomBytes(24).toString('hex');
  await db
    .insertInto('apiKeys')
    .values({ id: randomUUID(), userId, hash: sha256(key), hint: key.slice(0, 8), name, createdAt: Date.now() })
    .execute();
  return key;
}

export async function callerOfKey(db: Database, key: string | undefined): Promise<Caller | undefined> {
  if (!key?.startsWith(keyPrefix)) return undefined;
  const found = await db.selectFrom('apiKeys').select('userId').where('hash', '=', sha256(key)).executeTakeFirst();
  return found && { userId: found.userId, credential: 'key', readOnly: false };
}
