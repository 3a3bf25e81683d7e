import { randomBytes, randomUUID } from 'node:crypto';
import { isId } from '../core/ids.ts';
import { dayMilliseconds, limits } from '../core/limits.ts';
import { log } from '../core/log.ts';
import { Refusal } from '../core/refusal.ts';
import { sha256 } from '../core/tree.ts';
import { compiledOnce, type Slot } from '../store/compiled.ts';
import type { Database } from '../store/schema.ts';
import type { Caller } from './caller.ts';
import { lockAccount } from './people.ts';

const keyPrefix = 'sth_';

const shown = ['id', 'name', 'hint', 'readOnly', 'createdAt', 'lastUsedAt', 'expiresAt'] as const;

export interface KeyOptions {
  name: string;
  readOnly?: boolean;
  expiresInDays?: number;
}

export function listKeys(db: Database, userId: string) {
  return db.selectFrom('apiKeys').select(shown).where('userId', '=', userId).orderBy('createdAt', 'desc').execute();
}

export type Key = Awaited<ReturnType<typeof listKeys>>[number];

/** Needs a transaction. Gives the secret, this once: it is 192 random bits, so a plain hash is enough to store. */
export async function addKey(transaction: Database, userId: string, { name, readOnly, expiresInDays }: KeyOptions) {
  await lockAccount(transaction, userId);
  if ((await listKeys(transaction, userId)).length >= limits.keysInAccount) {
    throw new Refusal('conflict', `This account has ${limits.keysInAccount} keys, the most it may: revoke one first.`);
  }
  const secret = keyPrefix + randomBytes(24).toString('hex');
  const createdAt = Date.now();
  const key = await transaction
    .insertInto('apiKeys')
    .values({
      id: randomUUID(),
      userId,
      hash: sha256(secret),
      hint: secret.slice(0, 8),
      name: name.trim(),
      readOnly: readOnly ? 1 : 0,
      createdAt,
      expiresAt: expiresInDays ? createdAt + expiresInDays * dayMilliseconds : null,
    })
    .returning(shown)
    .executeTakeFirstOrThrow();
  return { key, secret };
}

export async function createKey(db: Database, userId: string, name: string, options?: Omit<KeyOptions, 'name'>) {
  return (await db.transaction().execute((transaction) => addKey(transaction, userId, { name, ...options }))).secret;
}

const noSuchKey = () => new Refusal('not_found', 'This account has no such key: list its keys for their ids.');

export async function renameKey(db: Database, userId: string, id: string, name: string): Promise<Key> {
  if (!isId(id)) throw noSuchKey();
  const update = db.updateTable('apiKeys').set({ name: name.trim() }).where('userId', '=', userId).where('id', '=', id);
  return update.returning(shown).executeTakeFirstOrThrow(noSuchKey);
}

export async function revokeKey(db: Database, userId: string, id: string): Promise<void> {
  if (!isId(id)) throw noSuchKey();
  const removal = db.deleteFrom('apiKeys').where('userId', '=', userId).where('id', '=', id);
  await removal.returning('id').executeTakeFirstOrThrow(noSuchKey);
}

/** A write waits for the disk, so no request waits for this one, and a key causes one a minute at most. */
function noteUse(db: Database, { id, lastUsedAt }: Pick<Key, 'id' | 'lastUsedAt'>): void {
  const now = Date.now();
  const minuteAgo = now - 60_000;
  if ((lastUsedAt ?? 0) > minuteAgo) return;
  setImmediate(() =>
    db
      .updateTable('apiKeys')
      .set({ lastUsedAt: now })
      .where('id', '=', id)
      .where((key) => key.or([key('lastUsedAt', 'is', null), key('lastUsedAt', '<=', minuteAgo)]))
      .execute()
      .catch((error) => log.debug({ err: error }, "a key's last use was not recorded")),
  );
}

const keysWithHash = compiledOnce((db, slot: Slot<{ hash: string }>) =>
  db
    .selectFrom('apiKeys')
    .select(['id', 'userId', 'name', 'readOnly', 'expiresAt', 'lastUsedAt'])
    .where('hash', '=', slot('hash')),
);

export async function callerOfKey(db: Database, secret: string | undefined): Promise<Caller | undefined> {
  if (!secret?.startsWith(keyPrefix)) return undefined;
  const [key] = await keysWithHash(db, { hash: sha256(secret) });
  if (!key || (key.expiresAt ?? Infinity) <= Date.now()) return undefined;
  noteUse(db, key);
  return {
    userId: key.userId,
    credential: 'key',
    credentialId: key.id,
    credentialName: key.name,
    readOnly: key.readOnly === 1,
  };
}
