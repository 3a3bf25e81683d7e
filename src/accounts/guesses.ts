import { randomUUID } from 'node:crypto';
import { limits } from '../core/limits.ts';
import { Refusal } from '../core/refusal.ts';
import { count } from '../core/text.ts';
import { sha256 } from '../core/tree.ts';
import { lockName } from '../store/locks.ts';
import type { Database, Tables } from '../store/schema.ts';
import type { Store } from '../store/store.ts';

const minute = 60_000;

const isWrongPassword = (error: unknown) =>
  error instanceof Refusal && ['unauthorized', 'forbidden'].includes(error.code);

/** One address gets only a share of an account's guesses, which leaves the rest to the person it belongs to. */
async function refuseOneTooMany(db: Database, { account, address, at }: Tables['guesses']): Promise<void> {
  const recent = await db
    .selectFrom('guesses')
    .selectAll()
    .where((where) => where.or([where('account', '=', account), where('address', '=', address)]))
    .where('at', '>', at - minute)
    .orderBy('at', 'desc')
    .execute();
  const most = limits.wrongPasswordsAMinute;
  const fromAddress = recent.filter((guess) => guess.address === address);
  const inTheWay = [
    fromAddress[most.fromAddress - 1],
    recent.filter((guess) => guess.account === account)[most.forAccount - 1],
    fromAddress.filter((guess) => guess.account === account)[most.forAccountFromAddress - 1],
  ].flatMap((guess) => guess?.at ?? []);
  if (inTheWay.length === 0) return;
  const retryAfterSeconds = Math.ceil((Math.min(at, Math.max(...inTheWay)) + minute - at) / 1000);
  const sentence = `Too many wrong passwords have been tried: try again in ${count(retryAfterSeconds, 'second')}.`;
  throw new Refusal('rate_limited', sentence, { retryAfterSeconds });
}

/**
 * Runs `check` unless too many passwords for this account, or from this address, have been wrong in the last minute.
 * A guess counts from the moment it starts, so simultaneous ones cannot slip past, and is taken back if it was right.
 */
export async function throttleGuess<T>(
  { db, engine }: Pick<Store, 'db' | 'engine'>,
  account: string,
  address: string,
  check: () => Promise<T>,
): Promise<T> {
  const guess = { id: randomUUID(), account: sha256(account), address: sha256(address), at: Date.now() };
  // Asked first without a lock, so that a flood of refused guesses holds nobody up.
  await refuseOneTooMany(db, guess);
  await db.transaction().execute(async (transaction) => {
    await lockName(transaction, engine, `guesses at ${guess.account}`);
    await lockName(transaction, engine, `guesses from ${guess.address}`);
    await refuseOneTooMany(transaction, guess);
    await transaction.insertInto('guesses').values(guess).execute();
  });

  let wrong = false;
  try {
    return await check();
  } catch (error) {
    wrong = isWrongPassword(error);
    throw error;
  } finally {
    await db
      .deleteFrom('guesses')
      .where((where) =>
        where.or([where('at', '<=', guess.at - minute), ...(wrong ? [] : [where('id', '=', guess.id)])]),
      )
      .execute();
  }
}
