import { randomBytes } from 'node:crypto';
import pg from 'pg';
import { createPasswordLink } from '../../src/accounts/links.ts';
import { findOwner } from '../../src/accounts/people.ts';
import { readSettings } from '../../src/core/settings.ts';
import { operations } from '../../src/operations/catalogue.ts';
import type { Operation } from '../../src/operations/operation.ts';
import type { Engine } from '../../src/store/schema.ts';
import { openStore } from '../../src/store/store.ts';
import type { Run } from '../scenario.ts';
import { scratchFolder } from '../scratch.ts';

export type Installation = Awaited<ReturnType<typeof install>>;

/** `file` is the body of an operation that takes one. */
export type Args = { file?: Blob; [name: string]: unknown };

const postgresUrl = process.env.TEST_POSTGRES_URL;

export const engines: Engine[] = postgresUrl ? ['sqlite', 'postgres'] : ['sqlite'];

async function administer(statement: string): Promise<void> {
  const client = new pg.Client(postgresUrl);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}

/** The settings of an empty data folder and, on Postgres, a database that is dropped with `owned`. */
export async function emptyStorage(owned: AsyncDisposableStack, engine: Engine): Promise<Record<string, string>> {
  const settings = { SETHERION_DATA_DIR: scratchFolder('data'), SETHERION_SECRET: 'the secret of a benchmark' };
  if (engine === 'sqlite') return settings;
  const database = `bench_${randomBytes(6).toString('hex')}`;
  await administer(`create database ${database}`);
  owned.defer(() => administer(`drop database ${database} with (force)`));
  return { ...settings, SETHERION_DATABASE_URL: new URL(`/${database}`, postgresUrl).href };
}

export async function post(url: URL | string, body: object): Promise<Response> {
  const headers = { origin: new URL(url).origin, 'content-type': 'application/json' };
  const response = await fetch(url, { method: 'POST', headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${await response.text()}`);
  return response;
}

/** A running server with its owner signed in, and its store opened beside it. */
export async function install(owned: AsyncDisposableStack, { startServer }: Run, engine: Engine) {
  const settings = {
    ...(await emptyStorage(owned, engine)),
    SETHERION_ACCOUNT_PROJECTS: '1000000',
    SETHERION_DNS_SERVERS: 'off',
    // Found on the machine, since inspect_app needs one.
    SETHERION_BROWSER: '',
  };
  const server = owned.use(await startServer(settings));
  const { db, close } = await openStore(readSettings(settings));
  owned.defer(close);

  const { origin } = server.address;
  const owner = await findOwner(db);
  const token = new URL((await createPasswordLink(db, origin, owner)).url).hash.slice(1);
  const person = { email: 'owner@example.com', password: 'the owner of a benchmark' };
  const signedIn = await post(`${origin}/api/session/link/use`, { token, ...person });
  const cookie = String(signedIn.headers.getSetCookie()[0]?.split(';')[0]);
  const key = await server.newKey(person.email);

  async function rest<Result>(name: string, { file, ...args }: Args = {}): Promise<Result> {
    const { method, path, only } = operations.find((operation) => operation.name === name) as Operation;
    const url = new URL(`/api/v1${path.replace(/\{(\w+)\}/g, (_, part) => String(args[part]))}`, origin);
    const others = Object.entries(args).filter(([part]) => !path.includes(`{${part}}`));
    const inQuery = file || method === 'GET' || method === 'DELETE';
    if (inQuery) for (const [part, value] of others) url.searchParams.set(part, String(value));
    const response = await fetch(url, {
      method,
      headers: {
        'content-type': file ? 'application/octet-stream' : 'application/json',
        ...(only ? { cookie, origin } : { authorization: `Bearer ${key}` }),
      },
      body: inQuery ? file : JSON.stringify(Object.fromEntries(others)),
    });
    const result = (await response.json()) as Result & { ok: boolean; error?: string };
    if (!result.ok) throw new Error(`${name} refused: ${result.error}`);
    return result;
  }

  const environment = { ...settings, SETHERION_URL: origin, SETHERION_API_KEY: key };
  return { engine, server, db, ownerId: owner.id, environment, rest };
}
