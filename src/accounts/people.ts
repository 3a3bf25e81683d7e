import { randomUUID } from 'node:crypto';
import { domainToASCII } from 'node:url';
import { sql } from 'kysely';
import { z } from 'zod';
import { isId } from '../core/ids.ts';
import { Refusal } from '../core/refusal.ts';
import { quote } from '../core/text.ts';
import type { Database, Tables } from '../store/schema.ts';

/** Stands in until the owner gives an address. No mail can reach an `.invalid` name. */
export const unsetOwnerEmail = 'owner@setherion.invalid';

export function normalizeEmail(text: string): string {
  const email = text
    .trim()
    .toLowerCase()
    .replace(/(?<=@).*\P{ASCII}.*/u, domainToASCII);
  if (email.length > 254 || email === unsetOwnerEmail || !z.email().safeParse(email).success) {
    throw new Refusal(
      'invalid_input',
      `${quote(text)} is not an email address that works here: give one such as ada@example.com, with only a to z, digits and . _ + - ' before the @.`,
    );
  }
  return email;
}

export const emailTaken = (email: string) =>
  new Refusal(
    'conflict',
    `${email} already has an account: use another email, or sign in to it, with a password link from the owner if need be.`,
  );

/** The new account's id, or undefined if the email, or the owner's role, is taken. */
export async function addPerson(db: Database, email: string, role: Tables['user']['role']) {
  const now = new Date().toISOString();
  const added = await db
    .insertInto('user')
    .values({ id: randomUUID(), name: '', email, emailVerified: sql.lit(false), role, createdAt: now, updatedAt: now })
    .onConflict((conflict) => conflict.doNothing())
    .returning('id')
    .executeTakeFirst();
  return added?.id;
}

/** The id of the account with this email, or without one the owner's. The account is made if it is new. */
export async function ensureAccount(db: Database, givenEmail?: string): Promise<string> {
  const email = givenEmail === undefined ? undefined : normalizeEmail(givenEmail);
  await addPerson(db, unsetOwnerEmail, 'owner');
  if (email) await addPerson(db, email, 'member');
  const users = db.selectFrom('user').select('id');
  const matching = email ? users.where('email', '=', email) : users.where('role', '=', 'owner');
  return (await matching.executeTakeFirstOrThrow()).id;
}

const people = (db: Database) =>
  db
    .selectFrom('user')
    .leftJoin('account', 'account.userId', 'user.id')
    .select(['user.id', 'user.email', 'user.role', 'user.createdAt', 'account.password as passwordHash']);

export const listPeople = (db: Database) => people(db).orderBy('user.createdAt').orderBy('user.id').execute();

export type Person = Awaited<ReturnType<typeof listPeople>>[number];

export const personWithEmail = (db: Database, email: string) =>
  people(db).where('email', '=', email).executeTakeFirst();

export const findOwner = (db: Database) => people(db).where('role', '=', 'owner').executeTakeFirstOrThrow();

export async function findPerson(db: Database, id: string): Promise<Person> {
  const person = isId(id) && (await people(db).where('user.id', '=', id).executeTakeFirst());
  if (!person) throw new Refusal('not_found', 'There is no such person: list the people for their ids.');
  return person;
}

/** Makes other transactions that change this account wait for this one. */
export async function lockAccount(transaction: Database, userId: string): Promise<void> {
  await transaction
    .updateTable('user')
    .set({ role: sql.ref('role') })
    .where('id', '=', userId)
    .execute();
}
