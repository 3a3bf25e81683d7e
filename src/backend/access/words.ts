import { type AccessRule, type Action, actions, type Collection, type Definition } from '../../core/backend.ts';
import { clip, listed } from '../../core/text.ts';
import type { Space } from '../space.ts';
import { hasAdmin } from '../users/users.ts';

const callers: Record<AccessRule, string> = {
  anyone: 'anyone',
  'signed-in': 'any signed-in user',
  owner: "only a record's owner and admins",
  admin: 'only admins',
  nobody: 'nobody',
};

/** Whoever creates a record is its owner, so there `owner` lets in every user. */
export function ruleFor(access: Collection['access'], action: Action): AccessRule {
  return action === 'create' && access.create === 'owner' ? 'signed-in' : access[action];
}

export function whoMay({ access, signUp }: Pick<Collection, 'access'> & Pick<Definition, 'signUp'>, action: Action) {
  const rule = ruleFor(access, action);
  return rule === 'signed-in' && signUp === 'open' ? 'anyone who signs up' : callers[rule];
}

const adminFields = ({ fields }: Collection) => [...fields].flatMap(([name, { write }]) => (write ? name : []));

export function namesAdmin({ collections }: Definition): boolean {
  return [...collections.values()].some(
    (collection) => Object.values(collection.access).includes('admin') || adminFields(collection).length > 0,
  );
}

function describeCollection(collection: Collection, signUp: Definition['signUp']): string {
  const byCaller = Map.groupBy(actions, (action) => whoMay({ ...collection, signUp }, action));
  const clauses = [...byCaller].map(([who, allowed]) => `${who} can ${listed(allowed)}`);
  const guarded = adminFields(collection);
  if (guarded.length > 0) clauses.push(`only admins can set ${clip(listed(guarded), 200)}`);
  return `${collection.name}: ${clauses.join('; ')}.`;
}

/** Who can do what, in sentences: the ones about the whole app, then one for each collection. */
export async function describeAccess(space: Space): Promise<string[]> {
  const { definition } = space;
  const collections = [...definition.collections.values()];
  const reliesOnSignIn = collections.some(({ access }) =>
    actions.some((action) => ruleFor(access, action) === 'signed-in'),
  );
  const sentences = [
    definition.signUp === 'closed'
      ? 'Sign-up is closed: new users are added with update_app_user only.'
      : `Sign-up is open${reliesOnSignIn ? ', so "signed-in" means anyone' : ''}: anyone can make an account.`,
  ];
  if (namesAdmin(definition) && !(await hasAdmin(space))) {
    sentences.push('The rules name an admin, and the live app has no admin yet: make one with update_app_user.');
  }
  return [...sentences, ...collections.map((collection) => describeCollection(collection, definition.signUp))];
}
