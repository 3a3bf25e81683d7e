import { z } from 'zod';
import type { Key } from '../accounts/keys.ts';
import { isoTime, isoTimeOrNull } from '../core/time.ts';
import { timestamp } from './project-view.ts';

export const keyId = z.string().describe('From list_keys.');

export const keyView = z.object({
  id: z.string(),
  name: z.string(),
  hint: z.string().describe("The key's first characters."),
  readOnly: z.boolean(),
  createdAt: timestamp,
  lastUsedAt: timestamp.nullable().describe('To within a minute.'),
  expiresAt: timestamp.nullable(),
});

export const viewKey = (key: Key) => ({
  ...key,
  readOnly: key.readOnly === 1,
  createdAt: isoTime(key.createdAt),
  lastUsedAt: isoTimeOrNull(key.lastUsedAt),
  expiresAt: isoTimeOrNull(key.expiresAt),
});
