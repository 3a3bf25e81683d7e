import { join } from 'node:path';
import { createSignIn } from '../accounts/sign-in.ts';
import { createBuilder } from '../build/builder.ts';
import { createChecker } from '../check/checker.ts';
import type { Addresses } from '../core/addresses.ts';
import { createLinks } from '../core/links.ts';
import { createStreamCount } from '../core/places.ts';
import type { Settings } from '../core/settings.ts';
import { createRunner } from '../edits/runner.ts';
import { createTxtReader } from '../hosting/domains/dns.ts';
import { agentTools } from '../operations/agent-tools.ts';
import type { Services } from '../operations/operation.ts';
import { openStore } from '../store/store.ts';

export async function openServices(settings: Settings, addresses: Addresses): Promise<Services> {
  const store = await openStore(settings, { serving: true });
  const builder = createBuilder({
    cacheDir: join(settings.dataDir, 'cache'),
    cacheMegabytes: settings.packageCacheMegabytes,
    npmCredentials: settings.npmCredentials,
  });
  const projectDeps = { store, addresses, builder, checker: createChecker(settings) };
  const services: Services = {
    ...projectDeps,
    links: createLinks(addresses.url, store.secret),
    readTxt: createTxtReader(settings.dnsServers),
    signIn: createSignIn(store, addresses),
    environmentModel: settings.model,
    countStream: createStreamCount(settings.quotas.streams),
    editWaitSeconds: settings.editWaitSeconds,
    draining: false,
    runner: await createRunner(
      {
        ...projectDeps,
        environmentModel: settings.model,
        toolsFor: (project, draft, signal) => agentTools(services, project, draft, signal),
      },
      settings,
    ),
  };
  return services;
}
