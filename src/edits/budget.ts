import { dayMilliseconds } from '../core/limits.ts';
import { Refusal } from '../core/refusal.ts';
import type { Database } from '../store/schema.ts';

const defaultDailyTokens = 20_000_000;

const dayOf = (time: number) => new Date(time).toISOString().slice(0, 10);

/** What an account may spend on models in a UTC day, and what it has spent in this one. */
export async function budgetOf(db: Database, userId: string) {
  const { dailyTokens, tokens } = await db
    .selectFrom('user')
    .leftJoin('tokenBudgets', 'tokenBudgets.userId', 'user.id')
    .leftJoin('tokenUse', (join) => join.onRef('tokenUse.userId', '=', 'user.id').on('day', '=', dayOf(Date.now())))
    .select(['dailyTokens', 'tokens'])
    .where('user.id', '=', userId)
    .executeTakeFirstOrThrow();
  return { dailyTokens: dailyTokens ?? defaultDailyTokens, tokensToday: tokens ?? 0 };
}

export async function setBudget(db: Database, userId: string, dailyTokens: number): Promise<void> {
  await db
    .insertInto('tokenBudgets')
    .values({ userId, dailyTokens })
    .onConflict((conflict) => conflict.column('userId').doUpdateSet({ dailyTokens }))
    .execute();
}

export async function spendTokens(db: Database, userId: string, tokens: number): Promise<void> {
  await db
    .insertInto('tokenUse')
    .values({ userId, day: dayOf(Date.now()), tokens })
    .onConflict((conflict) =>
      conflict.columns(['userId', 'day']).doUpdateSet((row) => ({ tokens: row('tokenUse.tokens', '+', tokens) })),
    )
    .execute();
}

/** What all accounts spent on each of the last `count` days, oldest first. */
export async function useByDay(db: Database, count: number) {
  const now = Date.now();
  const days = Array.from({ length: count }, (_, index) => dayOf(now - (count - 1 - index) * dayMilliseconds));
  const sums = await db
    .selectFrom('tokenUse')
    .select((row) => ['day', row.fn.sum('tokens').as('tokens')])
    .where('day', 'in', days)
    .groupBy('day')
    .execute();
  return days.map((day) => ({ day, tokens: Number(sums.find((sum) => sum.day === day)?.tokens ?? 0) }));
}

/** Why the account may ask a model for nothing more today, if that is so. */
export async function budgetRefusal(db: Database, userId: string): Promise<Refusal | undefined> {
  const { dailyTokens, tokensToday } = await budgetOf(db, userId);
  if (tokensToday < dailyTokens) return undefined;
  if (dailyTokens === 0) {
    const sentence =
      "This account's daily token budget is 0: ask the owner to raise it, or write the files yourself with change_files.";
    return new Refusal('forbidden', sentence);
  }
  const now = Date.now();
  const left = dayMilliseconds - (now % dayMilliseconds);
  return new Refusal(
    'rate_limited',
    `This account has used its daily budget of ${dailyTokens.toLocaleString('en')} tokens, which resets at 00:00 UTC on ${dayOf(now + left)}: wait until then, ask the owner to raise it, or write the files yourself with change_files.`,
    { retryAfterSeconds: Math.ceil(left / 1000) },
  );
}
