import { randomBytes } from 'node:crypto';
import slugify from '@sindresorhus/slugify';
import type { Addresses } from '../core/addresses.ts';
import { Refusal } from '../core/refusal.ts';
import { quote } from '../core/text.ts';
import type { Database } from '../store/schema.ts';
import type { ProjectKey } from './find.ts';

/** No slug has two hyphens in a row, so none can be mistaken for a preview. */
const previewPrefix = 'preview--';

export const newPreviewLabel = () => previewPrefix + randomBytes(16).toString('hex');

export const isPreviewLabel = (label: string) => label.startsWith(previewPrefix);

async function claimUnused(transaction: Database, { id, userId }: ProjectKey, slug: string): Promise<boolean> {
  const { numInsertedOrUpdatedRows } = await transaction
    .insertInto('slugs')
    .values({ slug, userId, projectId: id })
    .onConflict((conflict) => conflict.doNothing())
    .executeTakeFirst();
  return numInsertedOrUpdatedRows === 1n;
}

/** Takes a slug that nobody ever had, as close to the name as it can be. */
export async function claimSlugFor(transaction: Database, addresses: Addresses, project: ProjectKey, name: string) {
  const stem = slugify(name, { decamelize: false }).slice(0, 40).replace(/-$/, '') || 'app';
  for (let slug = stem; ; slug = `${stem}-${randomBytes(3).toString('hex')}`) {
    if (!addresses.reservedLabels.has(slug) && (await claimUnused(transaction, project, slug))) return slug;
  }
}

/** Takes the slug that someone asked for. `formerProjectId` is the project of theirs that it led to before. */
export async function claimChosenSlug(transaction: Database, addresses: Addresses, project: ProjectKey, given: string) {
  const slug = given.trim().toLowerCase();
  const refuse = (why: string) => new Refusal('conflict', `The slug ${quote(slug)} ${why}: choose another.`);
  if (slug.length > 63 || !/^[a-z0-9]+(-[a-z0-9]+)*$/.test(slug)) {
    throw new Refusal(
      'invalid_input',
      `The slug ${quote(given)} cannot be part of an address: use up to 63 letters a to z and digits, with single hyphens between.`,
    );
  }
  if (addresses.reservedLabels.has(slug)) throw refuse('is reserved');
  if (await claimUnused(transaction, project, slug)) return { slug };

  // An update that changes nothing holds the row, so two projects that ask for one old slug take turns.
  const claim = await transaction
    .updateTable('slugs')
    .set({ userId: project.userId })
    .where('slug', '=', slug)
    .where('userId', '=', project.userId)
    .returning('projectId')
    .executeTakeFirst();
  if (!claim) throw refuse('is taken');
  const holder = await transaction.selectFrom('projects').selectAll().where('slug', '=', slug).executeTakeFirst();
  if (holder && holder.id !== project.id) {
    if (holder.deletedAt === null) throw refuse(`is the address of your project ${quote(holder.name)}`);
    const replacement = await claimSlugFor(transaction, addresses, holder, holder.name);
    await transaction.updateTable('projects').set({ slug: replacement }).where('id', '=', holder.id).execute();
  }
  await transaction.updateTable('slugs').set({ projectId: project.id }).where('slug', '=', slug).execute();
  return { slug, formerProjectId: claim.projectId };
}
