import { createServer } from 'node:http';
import { join } from 'node:path';
import { whySignInIsOff } from '../accounts/sign-in.ts';
import { createBuilder } from '../build/builder.ts';
import { createChecker } from '../check/checker.ts';
import { findBrowser } from '../check/find-browser.ts';
import { createAddresses } from '../core/addresses.ts';
import { describeProblem } from '../core/problem.ts';
import type { Settings } from '../core/settings.ts';
import { chosenModel } from '../edits/model-choice.ts';
import { reachWarning } from '../hosting/reach.ts';
import { readTemplate } from '../projects/templates.ts';
import { listen } from '../server/listen.ts';
import { formatVersion } from '../store/migrate.ts';
import { openStore } from '../store/store.ts';
import { describeModel } from './model.ts';

/** `note` is worth knowing, and Setherion runs regardless. A check that throws has found something to fix. */
type Finding = { ok: string } | { note: string };

const checks: Record<string, (settings: Settings) => Promise<Finding>> = {
  async Storage(settings) {
    const store = await openStore(settings);
    await store.close();
    const engine = store.engine === 'sqlite' ? 'SQLite' : 'Postgres';
    return { ok: `${engine} in format ${formatVersion}, with the data folder ${settings.dataDir}.` };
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

  async Builds({ dataDir }) {
    const builder = createBuilder({ cacheDir: join(dataDir, 'cache') });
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

  async Addresses(settings) {
    const addresses = createAddresses(settings);
    const note = await reachWarning(addresses);
    return note ? { note } : { ok: `Apps are served at ${addresses.appUrl('*')}.` };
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

async function isSetherion(host: string, port: number): Promise<boolean> {
  const address = host.includes(':') ? `[${host}]` : host;
  return fetch(`http://${address}:${port}/api/mcp`, { method: 'POST', signal: AbortSignal.timeout(2000) }).then(
    ({ headers }) => headers.get('www-authenticate')?.includes('realm="Setherion"') === true,
    () => false,
  );
}

export async function doctor(readSettings: () => Settings): Promise<void> {
  const print = (verdict: string, name: string, sentence: string) =>
    console.log(`${verdict.padEnd(6)}${name.padEnd(11)}${sentence}`);

  async function report(name: string, check: () => Promise<Finding>): Promise<boolean> {
    try {
      const finding = await check();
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
  if (!(await report('Settings', async () => readSettings() && { ok: 'Every setting is valid.' }))) return;
  for (const [name, check] of Object.entries(checks)) await report(name, () => check(readSettings()));
}
