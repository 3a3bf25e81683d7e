import { z } from 'zod';
import { isoTime } from '../core/time.ts';
import { timestamp } from './project-view.ts';

export const budgetView = {
  dailyTokens: z.int().describe('What their edits may use in a UTC day.'),
  tokensToday: z.int(),
};

export const linkView = { url: z.string().describe('Works once.'), expiresAt: timestamp };
export const viewLink = ({ url, expiresAt }: { url: string; expiresAt: number }) => ({
  url,
  expiresAt: isoTime(expiresAt),
});
