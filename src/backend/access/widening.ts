import { type AccessRule, type Action, actions, type Collection, type Definition } from '../../core/backend.ts';
import { Refusal } from '../../core/refusal.ts';
import { count } from '../../core/text.ts';
import type { Database } from '../../store/schema.ts';
import { hasRecords } from '../records/read.ts';
import { lastPublishedRules, type PublishedCollection, type Terms } from './published.ts';
import { ruleFor, whoMay } from './words.ts';

/** Each rule lets in everyone that the ones before it do. */
const narrowestFirst: AccessRule[] = ['nobody', 'admin', 'owner', 'signed-in', 'anyone'];

const mostNamed = 8;

function breadth({ access, signUp }: Terms, action: Action): number {
  const rule = ruleFor(access, action);
  return narrowestFirst.indexOf(rule) + (rule === 'signed-in' && signUp === 'open' ? 0.5 : 0);
}

function compare(before: Terms, after: Terms, what: string, judged: readonly Action[]): string[] {
  return judged
    .filter((action) => breadth(after, action) > breadth(before, action))
    .map((action) => `${whoMay(after, action)} could ${action} ${what}, where ${whoMay(before, action)} could`);
}

function compareCollection(before: PublishedCollection, collection: Collection, signUp: Terms['signUp']): string[] {
  const after = { ...collection, signUp };
  const found = compare(before, after, collection.name, actions);
  for (const field of before.fields) {
    const now = collection.fields.get(field.name);
    const isLive = before.fields.some(
      ({ name, type, removed }) => name === field.name && type === now?.type && !removed,
    );
    if (!now || (field.removed && isLive)) continue;
    const what = `${collection.name}.${field.name}`;
    if (field.removed) found.push(...compare(field, after, `the kept values of ${what}`, ['read', 'update']));
    if (field.adminOnly && !now.write) found.push(`${what} would no longer be set by admins only`);
  }
  return [...new Set(found)];
}

/** How publishing this definition would let more people at the live app's data, as clauses. */
export async function findWidenings(db: Database, projectId: string, definition: Definition): Promise<string[]> {
  const published = await lastPublishedRules(db, projectId);
  if (!published) return [];
  const found = published.signUp === 'closed' && definition.signUp === 'open' ? ['sign-up would be open again'] : [];
  for (const before of published.collections) {
    const collection = definition.collections.get(before.name);
    const wider = collection ? compareCollection(before, collection, definition.signUp) : [];
    if (wider.length > 0 && (await hasRecords(db, projectId, 'live', before.name))) found.push(...wider);
  }
  return found;
}

export function widerAccess(version: number, widenings: string[]): Refusal {
  const more = widenings.length > mostNamed ? [`and ${count(widenings.length - mostNamed, 'other change')}`] : [];
  return new Refusal(
    'wider_access',
    `Version ${version} would widen access to the live app's data (${[...widenings.slice(0, mostNamed), ...more].join('; ')}), so it was not published: narrow the rules in backend.json, or set allow_wider_access if the app's owner wants that.`,
  );
}
