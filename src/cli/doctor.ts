import { statfs } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { whySignInIsOff } from '../accounts/sign-in.ts';
import { createBuilder } from '../build/builder.ts';
import { createChecker } from '../check/checker.ts';
import { findBrowser } from '../check/find-browser.ts';
import { createAddresses } from '../core/addresses.ts';
import { describeProblem } from '../core/problem.ts';
import { type Environment, readSettings, type Settings } from '../core/settings.ts';
import { chosenModel } from '../edits/model-choice.ts';
import { reachWarning } from '../hosting/reach.ts';
import { readTemplate } from '../projects/templates.ts';
import { listen } from '../server/listen.ts';
import { formatVersion } from '../store/migrate.ts';
import { openStore } from '../store/store.ts';
import { checkProxy } from './doctor-proxy.ts';
import { checkSettings } from './doctor-settings.ts';
import { describeModel } from './model.ts';

/** `note` is worth knowing, and Setherion runs regardless. A check that throws has found something to fix. */
export type Finding = { ok: string } | { note: string };

/** One that does not apply to this installation gives nothing. */
const checks: Record<string, (settings: Settings) => Promise<Finding | undefined>> = {
  async Storage(settings) {
    const store = await openStore(settings);
    await store.close();
    const engine = store.engine === 'sqlite' ? 'SQLite' : 'Postgres';
    return { ok: `${engine} in format ${formatVersion}, with the data folder ${settings.dataDir}.` };
  },

  async Postgres({ databaseUrl }) {
    return databaseUrl ? (await import('./doctor-postgres.ts')).checkPostgres(databaseUrl) : undefined;
  },

  async Disk({ dataDir }) {
    const disk = await statfs(dataDir);
    const gigabytes = (disk.bavail * disk.bsize) / 2 ** 30;
    const room = `The data folder's disk has ${gigabytes.toFixed(1)} GB free`;
    if (gigabytes < 0.1) throw new Error(`${room}: free some space.`);
    return gigabytes < 2 ? { note: `${room}, which apps' packages can fill.` } : { ok: `${room}.` };
  },

  async Port({ host, port }) {
    const probe = createServer();
    try {
      await listen(probe, host, port);
      probe.close();
      return { ok: `Port ${port} is free.` };
    } catch (error) {
      if (await isSetherion(host, port)) return { ok: `Setherion is running on port ${port}.` };
      throw error;
    }
  },

  async Builds({ dataDir, packageCacheMegabytes }) {
    const builder = createBuilder({ cacheDir: join(dataDir, 'cache'), cacheMegabytes: packageCacheMegabytes });
    const { tree, added } = readTemplate('starter', 'Check');
    const { problems } = await builder.build({ files: tree, read: async () => added }).finally(() => builder.close());
    if (problems[0])
      throw new Error(`The starter does not build (${describeProblem(problems[0])}): install Setherion again.`);
    return { ok: 'The starter builds.' };
  },

  async Browser(settings) {
    const unchecked = (reason: string) => ({ note: `Apps are not checked in a browser. ${reason}` });
    const found = findBrowser(settings.browser);
    if ('notRun' in found) return unchecked(found.notRun);
    const checker = createChecker(settings);
    const handle = async () => new Response('Setherion');
    const visit = await checker
      .visit({ handle, path: '/', signal: new AbortController().signal })
      .finally(() => checker.close());
    if ('notRun' in visit) return unchecked(visit.notRun);
    if (visit.faults[0]) throw new Error(`${found.path} does not show a test page: set SETHERION_BROWSER to another.`);
    return { ok: `${found.path} checks apps.` };
  },

  async User({ url, browser }) {
    if (!url || browser?.toLowerCase() === 'off' || process.getuid?.() !== 0) return undefined;
    return { note: "As root, the browser runs apps' code without its sandbox: run Setherion as another user." };
  },

  async Addresses(settings) {
    const addresses = createAddresses(settings);
    const note = await reachWarning(addresses);
    return note ? { note } : { ok: `Apps are served at ${addresses.appUrl('*')}.` };
  },

  async Proxy(settings) {
    if (settings.url) return checkProxy(settings, await isSetherion(settings.host, settings.port));
    if (!settings.databaseUrl && !['0.0.0.0', '::'].includes(settings.host)) return undefined;
    return { note: 'Links name localhost: for a team, set SETHERION_URL to the address that people use.' };
  },

  async 'Sign-in'(settings) {
    const addresses = createAddresses(settings);
    const note = whySignInIsOff(addresses);
    return note ? { note } : { ok: `People sign in at ${addresses.url}.` };
  },

  async Model(settings) {
    const store = await openStore(settings);
    const model = await chosenModel({ store, environmentModel: settings.model }).finally(() => store.close());
    if (model?.keyLost) throw new Error(describeModel(model));
    return model ? { ok: describeModel(model) } : { note: describeModel(model) };
  },
};

/** These would only repeat what Storage has said. */
const needStorage = new Set(['Postgres', 'Disk', 'Builds', 'Model']);

async function isSetherion(host: string, port: number): Promise<boolean> {
  const address = host.includes(':') ? `[${host}]` : host;
  return fetch(`http://${address}:${port}/api/mcp`, { method: 'POST', signal: AbortSignal.timeout(2000) }).then(
    ({ headers }) => headers.get('www-authenticate')?.includes('realm="Setherion"') === true,
    () => false,
  );
}

export async function doctor(environment: () => Environment): Promise<void> {
  const print = (verdict: string, name: string, sentence: string) =>
    console.log(`${verdict.padEnd(6)}${name.padEnd(11)}${sentence}`);

  async function report(name: string, check: () => Promise<Finding | undefined>): Promise<boolean> {
    try {
      const finding = await check();
      if (!finding) return true;
      if ('ok' in finding) print('ok', name, finding.ok);
      else print('note', name, finding.note);
      return true;
    } catch (error) {
      print('FIX', name, (error as Error).message);
      process.exitCode = 1;
      return false;
    }
  }

  print('ok', 'Node', process.version);
  if (!(await report('Settings', async () => checkSettings(environment())))) return;
  const settings = readSettings(environment());
  let storageWorks = true;
  for (const [name, check] of Object.entries(checks)) {
    if (!storageWorks && needStorage.has(name)) continue;
    const passed = await report(name, () => check(settings));
    if (name === 'Storage') storageWorks = passed;
  }
}
