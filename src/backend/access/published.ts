import type { Collection, Definition, Field } from '../../core/backend.ts';
import type { Database } from '../../store/schema.ts';

/** What a collection or a field was last live under. Sign-up is part of it, since it decides who is signed in. */
export interface Terms {
  name: string;
  signUp: Definition['signUp'];
  access: Collection['access'];
}

export interface PublishedCollection extends Terms {
  /** A change of type counts as a removal, since it hides the values that the new type cannot show. */
  fields: (Terms & { type: Field['type']; adminOnly: boolean; removed?: true })[];
}

export interface PublishedRules {
  signUp: Definition['signUp'];
  collections: PublishedCollection[];
}

export async function lastPublishedRules(db: Database, projectId: string): Promise<PublishedRules | undefined> {
  const row = await db
    .selectFrom('publishedRules')
    .select('rules')
    .where('projectId', '=', projectId)
    .executeTakeFirst();
  return row && JSON.parse(row.rules);
}

/** What the definition leaves out keeps its last rules, because its values are kept too. */
export async function rememberRules(transaction: Database, projectId: string, definition: Definition): Promise<void> {
  const { signUp } = definition;
  const earlier = (await lastPublishedRules(transaction, projectId))?.collections ?? [];
  const collections = new Map(earlier.map((collection) => [collection.name, collection]));
  for (const { name, access, fields } of definition.collections.values()) {
    const removed = (collections.get(name)?.fields ?? []).filter(
      (field) => fields.get(field.name)?.type !== field.type,
    );
    collections.set(name, {
      name,
      signUp,
      access,
      fields: [
        ...[...fields].map(([name, { type, write }]) => ({ name, type, signUp, access, adminOnly: write === 'admin' })),
        ...removed.map((field) => ({ ...field, removed: true as const })),
      ],
    });
  }
  const rules = JSON.stringify({ signUp, collections: [...collections.values()] } satisfies PublishedRules);
  await transaction
    .insertInto('publishedRules')
    .values({ projectId, rules })
    .onConflict((conflict) => conflict.column('projectId').doUpdateSet({ rules }))
    .execute();
}
