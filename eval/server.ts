import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readSettings, type Settings } from '../src/core/settings.ts';
import { startServer } from '../src/server/server.ts';

/** Calls the REST API, with POST if there is a body. A failed edit is an answer; a refusal throws. */
export type Api = <Result>(path: string, body?: object) => Promise<Result>;

/** A server that has the user's model and browser and no other setting of theirs, so it cannot reach their data. */
export async function startThrowawayServer({ model, browser }: Pick<Settings, 'model' | 'browser'>) {
  const dataDir = mkdtempSync(join(tmpdir(), 'setherion-eval-'));
  const remove = () => rmSync(dataDir, { recursive: true, force: true });
  process.once('exit', remove);
  const server = await startServer({ ...readSettings({}), dataDir, port: 0, rateLimit: 0, model, browser });

  const api: Api = async <Result>(path: string, body?: object) => {
    const response = await fetch(`${server.services.addresses.url}/api/v1${path}`, {
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${server.welcome?.apiKey}`, 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
    const result = (await response.json()) as Result & { error?: string };
    if (!response.ok) throw new Error(result.error);
    return result;
  };

  return {
    api,
    port: server.port,
    async close() {
      await server.close();
      process.off('exit', remove);
      remove();
    },
  };
}
