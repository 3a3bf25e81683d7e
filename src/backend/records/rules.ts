import type { AccessRule, Action, Collection } from '../../core/backend.ts';
import { Refusal } from '../../core/refusal.ts';
import { quote } from '../../core/text.ts';
import type { Actor } from '../space.ts';

export function allows(rule: AccessRule, actor: Actor, ownerId: string | null): boolean {
  if (actor.kind === 'project-owner' || rule === 'anyone') return true;
  if (actor.kind === 'visitor' || rule === 'nobody') return false;
  return actor.admin || rule === 'signed-in' || (rule === 'owner' && actor.id === ownerId);
}

export function userIdOf(actor: Actor): string | null {
  return actor.kind === 'user' ? actor.id : null;
}

/** The read rule as a part of a query: every record, those of one owner, or undefined for none. */
export function readableBy({ access }: Collection, actor: Actor): { owner?: string } | undefined {
  if (allows(access.read, actor, null)) return {};
  return actor.kind === 'user' && allows(access.read, actor, actor.id) ? { owner: actor.id } : undefined;
}

export function requireAccess(collection: Collection, action: Action, actor: Actor, ownerId: string | null): void {
  const rule = collection.access[action];
  if (allows(rule, actor, ownerId)) return;
  const cause = `The rule to ${action} records in ${quote(collection.name)} is "${rule}"`;
  if (rule === 'nobody') throw new Refusal('forbidden', `${cause}: ask the app's owner to make this change.`);
  if (actor.kind === 'visitor') throw new Refusal('unauthorized', `${cause}: sign in first.`);
  throw new Refusal('forbidden', `${cause}: use an account that it allows.`);
}

/** A hidden record gets the same answer as one that never was. */
export function noSuchRecord({ name }: Collection, id: string): Refusal {
  return new Refusal(
    'not_found',
    `There is no record ${quote(id)} in ${quote(name)}: check the id, and who is signed in.`,
  );
}
