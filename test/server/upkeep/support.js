import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { readSettings } from '../../../src/core/settings.ts';
import { startServer } from '../../../src/server/server.ts';
import { readLines } from '../../../src/upkeep/backup/file.ts';
import { accountAt } from '../../support/account.js';
import { send } from '../../support/http.js';
import { createInstallation } from '../../support/installation.js';

const folder = join(import.meta.dirname, '../../fixtures');

export const fixtures = readdirSync(folder)
  .filter((name) => name.endsWith('.backup'))
  .map((name) => ({
    name,
    file: join(folder, name),
    known: JSON.parse(readFileSync(join(folder, name.replace(/backup$/, 'json')), 'utf8')),
  }));

export const ownEngine = process.env.TEST_ENGINE ?? 'sqlite';

/** The environment of a new installation. The Postgres run can have either engine. */
export async function emptyPlace(engine = ownEngine) {
  const { env, remove } = await createInstallation();
  onTestFinished(remove);
  return engine === 'sqlite' ? { ...env, SETHERION_DATABASE_URL: '', SETHERION_SECRET: '' } : env;
}

export async function serveAt(env) {
  const { port, services, welcome, close } = await startServer(readSettings(env));
  onTestFinished(close);
  const { url } = services.addresses;
  const visit = (address, options) => send(new URL(address, url), { port, ...options });
  return { url, port, services, welcome, visit, as: (key) => accountAt({ url, port }, key) };
}

/** Postgres keeps JSON with its own spacing and order of keys. */
function comparable(value) {
  if (typeof value !== 'string' || !/^(\[.*\]|\{.*\})$/.test(value)) return value;
  const sorted = (_, part) => (part?.constructor === Object ? Object.fromEntries(Object.entries(part).sort()) : part);
  return JSON.stringify(JSON.parse(value), sorted);
}

/** A backup's rows by table, each as text, less the one that a restore seals anew. */
export async function rowsIn(file) {
  const tables = {};
  let heading;
  for await (const line of readLines(file)) {
    if (line.table) {
      heading = line;
      tables[line.table] = [];
    } else if (Array.isArray(line) && !line.includes('restoredSecret')) {
      tables[heading.table].push(
        JSON.stringify(heading.columns.map((name, at) => [name, comparable(line[at])]).sort()),
      );
    }
  }
  for (const rows of Object.values(tables)) rows.sort();
  return tables;
}

/** The code of the page at an address. */
export async function scriptsAt({ visit }, address) {
  const page = await visit(address);
  const paths = [...page.text.matchAll(/(?:src|href)="(\/_assets\/[^"]+)"/g)].map(([, path]) => path);
  const answers = [page, ...(await Promise.all(paths.map((path) => visit(new URL(path, address)))))];
  const failed = answers.find(({ status }) => status !== 200);
  if (failed) throw new Error(`${address} is not whole: ${failed.status} ${failed.text}`);
  return answers.map(({ text }) => text).join('\n');
}
