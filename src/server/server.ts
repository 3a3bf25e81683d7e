import { createServer } from 'node:http';
import { setTimeout } from 'node:timers/promises';
import { getRequestListener, type HttpBindings } from '@hono/node-server';
import { createAddresses } from '../core/addresses.ts';
import { refusalResponse } from '../core/http.ts';
import { Refusal } from '../core/refusal.ts';
import type { Settings } from '../core/settings.ts';
import type { Services } from '../operations/operation.ts';
import { startCollecting } from '../upkeep/collection/timer.ts';
import { prepareToDrain } from './drain.ts';
import { prepareFirstStart, type Welcome } from './first-start.ts';
import { listen } from './listen.ts';
import { createMonitoring } from './monitoring.ts';
import { type Observer, watchRequests } from './requests.ts';
import { createHandler, type Handler } from './routes.ts';
import { openServices } from './services.ts';

export interface RunningServer {
  port: number;
  services: Services;
  /** Present on an installation's first start only. */
  welcome?: Welcome;
  close(): Promise<void>;
}

const notReady: Handler = () =>
  refusalResponse(
    new Refusal('unavailable', 'Setherion is starting: try again in a moment.', { retryAfterSeconds: 1 }),
  );

export async function startServer(settings: Settings): Promise<RunningServer> {
  let handle = notReady;
  // Hono's clean-up would hang up on a client that is still uploading, before it has read why it was refused.
  const options = { autoCleanupIncoming: false };
  const observers: Observer[] = [];
  const listener = getRequestListener((request, bindings) => handle(request, bindings as HttpBindings), options);
  const http = createServer(watchRequests(listener, observers));
  // Longer than the idle time of common proxies, which would otherwise reuse a connection as it closes.
  http.keepAliveTimeout = 75_000;
  const stopAnswering = prepareToDrain(http);
  // The port comes first: if it is taken, nothing has been made and no key has gone unprinted.
  const port = await listen(http, settings.host, settings.port);
  let services: Services | undefined;
  let stopCollecting: (() => Promise<void>) | undefined;

  async function close(): Promise<void> {
    if (services) {
      services.draining = true;
      await Promise.all([services.runner.drain(), setTimeout(settings.drainSeconds * 1000)]);
    }
    // Callers who wait on an edit get its runId, with which they can follow it on another node or after the restart.
    await stopAnswering(() => services?.store.events.emit('closing'));
    await stopCollecting?.();
    await services?.runner.close();
    await services?.checker.close();
    await services?.builder.close();
    await services?.store.close();
  }

  try {
    services = await openServices(settings, createAddresses({ ...settings, port }));
    await services.runner.resume();
    const welcome = await prepareFirstStart(services);
    const monitoring = await createMonitoring(services, settings);
    observers.push(...monitoring.observers);
    handle = createHandler(services, settings, monitoring);
    stopCollecting = startCollecting(services.store);
    return { port, services, welcome, close };
  } catch (error) {
    await close();
    throw error;
  }
}
