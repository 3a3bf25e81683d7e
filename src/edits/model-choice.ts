import type { ModelSettings } from '../core/model-settings.ts';
import { Refusal } from '../core/refusal.ts';
import type { Store } from '../store/store.ts';
import { openKey, sealKey } from './model-key.ts';

export interface ModelDeps {
  store: Store;
  /** It wins over a saved one. */
  environmentModel?: ModelSettings;
}

export interface ChosenModel extends ModelSettings {
  source: 'environment' | 'saved';
  /** The installation's secret has changed since the key was saved. */
  keyLost: boolean;
}

/** Read at each use, so that a change holds at once, on every node. */
export async function chosenModel({ store, environmentModel }: ModelDeps): Promise<ChosenModel | undefined> {
  if (environmentModel) return { ...environmentModel, source: 'environment', keyLost: false };
  const row = await store.db.selectFrom('savedModel').selectAll().executeTakeFirst();
  if (!row) return undefined;
  const destination = { provider: row.provider, url: row.url ?? undefined };
  const key = row.sealedKey === null ? undefined : openKey(store.secret, destination, row.sealedKey);
  const keyLost = row.sealedKey !== null && key === undefined;
  return { ...destination, models: JSON.parse(row.models), key, source: 'saved', keyLost };
}

/** The model that edits can use now. */
export async function readyModel(deps: ModelDeps): Promise<ChosenModel | undefined> {
  const model = await chosenModel(deps);
  return model?.keyLost ? undefined : model;
}

function refuseIfInEnvironment({ environmentModel }: ModelDeps): void {
  if (!environmentModel) return;
  const sentence = 'The environment sets the model: change SETHERION_MODEL there, or remove it, and restart Setherion.';
  throw new Refusal('conflict', sentence);
}

async function keptKey(deps: ModelDeps, { provider, url }: ModelSettings): Promise<string | undefined> {
  const saved = await chosenModel(deps);
  if (saved?.keyLost) throw new Refusal('invalid_input', 'The saved key can no longer be read: enter it again.');
  if (saved?.key && (saved.provider !== provider || saved.url !== url)) {
    const sentence =
      'The saved key is not sent to another provider or address: enter the key for this one, or an empty one if it needs none.';
    throw new Refusal('invalid_input', sentence);
  }
  return saved?.key;
}

/** With no `key` the saved one stays, and an empty one removes it. */
export async function saveModel(deps: ModelDeps, choice: ModelSettings): Promise<void> {
  refuseIfInEnvironment(deps);
  const { provider, models, url } = choice;
  if (provider === 'openai-compatible' && !url) {
    throw new Refusal('invalid_input', "The address is missing: give your model server's, or choose another provider.");
  }
  const key = choice.key ?? (await keptKey(deps, choice));
  if (!url && !key) throw new Refusal('invalid_input', `The key is missing: enter your ${provider} API key.`);
  const { db, secret } = deps.store;
  const sealedKey = key ? sealKey(secret, choice, key) : null;
  const row = { provider, models: JSON.stringify(models), url: url ?? null, sealedKey };
  await db
    .insertInto('savedModel')
    .values({ id: 1, ...row })
    .onConflict((conflict) => conflict.column('id').doUpdateSet(row))
    .execute();
}

export async function removeModel(deps: ModelDeps): Promise<void> {
  refuseIfInEnvironment(deps);
  await deps.store.db.deleteFrom('savedModel').execute();
}

const fieldNames: Record<string, string> = {
  SETHERION_MODEL: 'the model ids',
  SETHERION_MODEL_PROVIDER: 'the provider',
  SETHERION_MODEL_KEY: 'the key',
  SETHERION_MODEL_URL: 'the address',
};

/** Advice names the environment's variables, which mean nothing to someone who used the studio's form. */
export function inOwnersTerms({ source }: ChosenModel, advice: string): string {
  if (source === 'environment') return advice;
  return advice.replace(/SETHERION_MODEL\w*/g, (name) => fieldNames[name] ?? name);
}
