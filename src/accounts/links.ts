import { randomBytes } from 'node:crypto';
import { dayMilliseconds, limits } from '../core/limits.ts';
import { Refusal } from '../core/refusal.ts';
import { sha256 } from '../core/tree.ts';
import type { AccountLink, Database } from '../store/schema.ts';
import { normalizeEmail, type Person, personWithEmail, unsetOwnerEmail } from './people.ts';

/** The token is in the fragment, which browsers send to no server, log or referrer. */
async function addLink(db: Database, url: string, link: Omit<AccountLink, 'hash' | 'expiresAt'>) {
  const token = randomBytes(32).toString('hex');
  const expiresAt = Date.now() + limits.accountLinkDays[link.kind] * dayMilliseconds;
  await db.deleteFrom('accountLinks').where('expiresAt', '<=', Date.now()).execute();
  await db
    .insertInto('accountLinks')
    .values({ ...link, hash: sha256(token), expiresAt })
    .execute();
  return { url: `${url}/link#${token}`, expiresAt };
}

/** An owner who has no email yet gives one along with the password. */
export function createPasswordLink(db: Database, url: string, { id: userId, email }: Person) {
  return addLink(
    db,
    url,
    email === unsetOwnerEmail ? { kind: 'setup', userId, email: null } : { kind: 'reset', userId, email },
  );
}

/** Without an email, whoever opens the invitation gives their own. */
export async function createInvitation(db: Database, url: string, givenEmail?: string) {
  const email = givenEmail === undefined ? null : normalizeEmail(givenEmail);
  if (email && (await personWithEmail(db, email))) {
    throw new Refusal('conflict', `${email} already has an account: make a password link for it instead.`);
  }
  return addLink(db, url, { kind: 'invitation', userId: null, email });
}

const deadLink = () =>
  new Refusal(
    'not_found',
    'This link has been used, has expired or is incomplete: ask the owner for a new one, or run "setherion password-link".',
  );

export function findLink(db: Database, token: string): Promise<AccountLink> {
  const link = db.selectFrom('accountLinks').selectAll().where('hash', '=', sha256(token.trim()));
  return link.where('expiresAt', '>', Date.now()).executeTakeFirstOrThrow(deadLink);
}

/** Of two transactions that spend a link together, one is refused. One that rolls back has not spent it. */
export async function spendLink(transaction: Database, { hash }: AccountLink): Promise<void> {
  await transaction
    .deleteFrom('accountLinks')
    .where('hash', '=', hash)
    .returning('hash')
    .executeTakeFirstOrThrow(deadLink);
}
