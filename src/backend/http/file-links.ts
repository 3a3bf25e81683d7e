import { createHmac } from 'node:crypto';
import type { Collection } from '../../core/backend.ts';
import { isGenuine } from '../../core/genuine.ts';
import { encodeName } from '../../core/http.ts';
import { isObject } from '../../core/json.ts';
import { limits } from '../../core/limits.ts';
import { Refusal } from '../../core/refusal.ts';
import { allows } from '../records/rules.ts';
import type { StoredFile } from '../records/upload.ts';
import type { Actor, Space } from '../space.ts';

type Fields = Record<string, unknown>;

/** `readerId` is null when the record was open to visitors, so that everyone has the same link. */
type Link = [collection: string, id: string, field: string, hash: string, readerId: string | null, expiresAt: number];

export const isStoredFile = (value: unknown): value is StoredFile => isObject(value) && typeof value.hash === 'string';

function sign({ store, projectId, stage }: Space, payload: string): string {
  const signature = createHmac('sha256', store.secret).update(`file:${projectId}:${stage}:${payload}`);
  return `${payload}.${signature.digest('base64url')}`;
}

export function openLink(space: Space, token: string): Link {
  const payload = token.slice(0, token.lastIndexOf('.'));
  const link: Link | undefined = isGenuine(token, sign(space, payload))
    ? JSON.parse(Buffer.from(payload, 'base64url').toString())
    : undefined;
  if (link && link[5] > Date.now()) return link;
  throw new Refusal('not_found', "This file's link has expired or is incomplete: read its record again for a new one.");
}

export const readerIdOf = (collection: Collection, actor: Actor) =>
  actor.kind === 'user' && !allows(collection.access.read, { kind: 'visitor' }, null) ? actor.id : null;

export const hasFileFields = ({ fields }: Collection) => fields.values().some(({ type }) => type === 'file');

/** A record as one reader gets it: with a link in place of each file's hash, in expanded records too. */
export function withLinks(space: Space, origin: string, actor: Actor, collection: Collection, record: object): Fields {
  const shown: Fields = { ...record };
  for (const [name, field] of collection.fields) {
    const { [name]: file, expanded } = shown;
    if (field.type === 'file' && isStoredFile(file)) {
      // Rounded, so that a link stays the same, and in the browser's cache, for a whole period.
      const period = limits.linkSeconds * 1000;
      const expiresAt = (Math.floor(Date.now() / period) + 2) * period;
      const link: Link = [collection.name, String(shown.id), name, file.hash, readerIdOf(collection, actor), expiresAt];
      const token = sign(space, Buffer.from(JSON.stringify(link)).toString('base64url'));
      const lastPart = file.name.replace(/^\.*$/, 'file');
      const url = `${origin}/_api/files/${token}/${encodeName(lastPart)}`;
      shown[name] = { name: file.name, type: file.type, bytes: file.bytes, url };
    }
    const target = field.collection && space.definition.collections.get(field.collection);
    if (target && isObject(expanded) && isObject(expanded[name])) {
      shown.expanded = { ...expanded, [name]: withLinks(space, origin, actor, target, expanded[name]) };
    }
  }
  return shown;
}
