import { randomUUID } from 'node:crypto';
import { sql } from 'kysely';
import { z } from 'zod';
import { Refusal } from '../core/refusal.ts';
import { quote } from '../core/text.ts';
import type { Database, Tables } from '../store/schema.ts';

/** Stands in until the owner gives an address. No mail can reach an `.invalid` name. */
const unsetOwnerEmail = 'owner@setherion.invalid';

function normalizeEmail(text: string): string {
  const email = text.trim().toLowerCase();
  if (email.length > 254 || !z.email().safeParse(email).success) {
    throw new Refusal('invalid_input', `${quote(text)} is not an email address: give one such as ada@example.com.`);
  }
  return email;
}

async function addUnlessPresent(db: Database, email: string, role: Tables['user']['role']): Promise<void> {
  const now = new Date().toISOString();
  await db
    .insertInto('user')
    .values({ id: randomUUID(), name: '', email, emailVerified: sql.lit(false), role, createdAt: now, updatedAt: now })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** The id of the account with this email, or without one the owner's. The account is made if it is new. */
export async function ensureAccount(db: Database, givenEmail?: string): Promise<string> {
  const email = givenEmail === undefined ? undefined : normalizeEmail(givenEmail);
  await addUnlessPresent(db, unsetOwnerEmail, 'owner');
  if (email) await addUnlessPresent(db, email, 'member');
  const users = db.selectFrom('user').select('id');
  const matching = email ? users.where('email', '=', email) : users.where('role', '=', 'owner');
  return (await matching.executeTakeFirstOrThrow()).id;
}
