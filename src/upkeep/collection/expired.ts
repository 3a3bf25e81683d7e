import { sql } from 'kysely';
import { oldestActivityKept } from '../../accounts/activity.ts';
import { forgetExpired } from '../../accounts/grants/expiry.ts';
import { dayMilliseconds, limits } from '../../core/limits.ts';
import { deleteInSteps, type Pass } from './pass.ts';

/** Expired API keys stay, since their owner's list says why they stopped working. */
export async function collectExpired(pass: Pass): Promise<void> {
  for (const table of ['accountLinks', 'appTokens', 'screenshots'] as const) {
    await deleteInSteps(pass, table, ['hash'], sql`"expiresAt" < ${pass.now}`);
  }
  for (const table of ['session', 'verification', 'oauthClientAssertion'] as const) {
    await deleteInSteps(pass, table, ['id'], sql`"expiresAt" < ${new Date(pass.now).toISOString()}`);
  }
  const checkedBefore = pass.now - limits.previewDays * dayMilliseconds;
  await deleteInSteps(pass, 'passes', ['siteHash', 'path'], sql`"createdAt" < ${checkedBefore}`);
  await deleteInSteps(pass, 'activity', ['id'], sql`"microseconds" <= ${oldestActivityKept(pass.now)}`);
  await forgetExpired(pass.store.db);
}
