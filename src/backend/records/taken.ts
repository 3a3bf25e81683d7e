import { Refusal } from '../../core/refusal.ts';
import { listed, quote } from '../../core/text.ts';
import type { Actor } from '../space.ts';
import type { Column } from './keys.ts';
import { userIdOf } from './rules.ts';

/** `emailAddress` and `email_address` are "email address", and `roomId` is "room". */
const inWords = (name: string) =>
  name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .replaceAll('_', ' ')
    .toLowerCase()
    .replace(/ id$/, '');

function sentenceFor(names: string[], actor: Actor, owner: string | null): string {
  if (actor.kind === 'project-owner') {
    return `Another record has the same ${listed(names.map(quote))}: choose a different value.`;
  }
  if (names.includes('owner') && owner === userIdOf(actor)) {
    const others = names.filter((name) => name !== 'owner').map(inWords);
    return `You already have one${others.length > 0 ? ` for that ${listed(others)}` : ''}, and cannot have a second.`;
  }
  return `That ${names.length > 1 ? 'combination of ' : ''}${listed(names.map(inWords))} is already taken: choose another.`;
}

/** An app shows the sentence as it is to its users, who know nothing of records. The project's owner gets exact names. */
export function taken(columns: Column[], actor: Actor, owner: string | null): Refusal {
  const names = columns.map(({ name }) => name);
  return new Refusal('conflict', sentenceFor(names, actor, owner));
}
