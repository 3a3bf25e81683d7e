import { type Activity, recordActivity, withdrawActivity } from '../accounts/activity.ts';
import { isId } from '../core/ids.ts';
import { isObject } from '../core/json.ts';
import { Refusal } from '../core/refusal.ts';
import { noteOnRequest } from '../core/request-context.ts';
import type { Context, Entrance, Operation, Result } from './operation.ts';

type Fields = Record<string, unknown>;

const idAmong = (...values: unknown[]) =>
  values.find((value): value is string => typeof value === 'string' && isId(value));

const idOf = (thing: unknown) => (isObject(thing) ? thing.id : undefined);

/** Only ids, numbers and a collection's name are taken from a call, so no content reaches the record. */
const subjectsOf = (values: Fields, result: Fields) => ({
  projectId: idAmong(idOf(result.project), result.projectId, values.project_id),
  version: typeof result.version === 'number' ? result.version : undefined,
  collection: typeof values.collection === 'string' ? values.collection : undefined,
  subjectId: idAmong(idOf(result.key), values.key_id, values.connection_id, values.person_id, result.runId),
});

/** Makes a change, and enters it in the account's record. */
export async function recorded(
  { name, title, answersWithRun }: Pick<Operation, 'name' | 'title' | 'answersWithRun'>,
  values: Fields,
  { store: { db }, caller: { userId, credential, credentialId, credentialName }, door }: Context,
  change: () => Promise<Fields>,
): Promise<Fields> {
  // The editing model writes to a draft, and its edit has an entry already.
  if (door === 'agent') return change();
  const entry: Activity = { userId, action: name, title, door, credential, credentialId, credentialName };
  if (!answersWithRun) {
    const result = await change();
    await recordActivity(db, { ...entry, ...subjectsOf(values, result) });
    return result;
  }
  // An edit outlives its call, and even the node that took it, so its entry comes first.
  const id = await recordActivity(db, { ...entry, ...subjectsOf(values, {}) });
  return change().catch(async (error) => {
    if (error instanceof Refusal && error.code !== 'unavailable') await withdrawActivity(db, id);
    throw error;
  });
}

/** Tells the log and the metrics which operation a request called, for whom, and how it went. */
export function observed(operation: string, { input, call }: Entrance): Entrance {
  async function observedCall(args: unknown, context: Context): Promise<Result> {
    noteOnRequest({ operation, accountId: context.caller.userId, credentialId: context.caller.credentialId });
    try {
      const result = await call(args, context);
      noteOnRequest({ outcome: result.ok ? 'ok' : 'refused' });
      return result;
    } catch (error) {
      noteOnRequest({ outcome: error instanceof Refusal ? 'refused' : 'error' });
      throw error;
    }
  }
  return { input, call: (args, context) => (context.door === 'agent' ? call : observedCall)(args, context) };
}
