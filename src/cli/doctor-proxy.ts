import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { createAddresses } from '../core/addresses.ts';
import type { Settings } from '../core/settings.ts';
import type { Finding } from './doctor.ts';

async function open(origin: string, path: string): Promise<IncomingMessage> {
  const { protocol, host, hostname, port } = new URL(origin);
  const request = (protocol === 'https:' ? https : http).get({
    // Browsers resolve names under localhost themselves.
    hostname: hostname.replace(/^.+\.(?=localhost$)|^\[|\]$/g, ''),
    port,
    path,
    headers: { host },
    signal: AbortSignal.timeout(5000),
  });
  const [response] = (await once(request, 'response').catch(({ code }) => {
    throw new Error(`${origin} cannot be opened from here (${code}): check its DNS record, proxy and certificate.`);
  })) as [IncomingMessage];
  response.destroy();
  return response;
}

async function requireSetherion(origin: string, path: string): Promise<void> {
  const { headers, statusCode } = await open(origin, path);
  if (headers['x-request-id']) return;
  throw new Error(`${origin} answers ${statusCode}, and not from Setherion: point its proxy at this server.`);
}

/** Whether visitors get through, by the addresses that they are given. */
export async function checkProxy(settings: Settings, running: boolean): Promise<Finding> {
  const { url, appUrl } = createAddresses(settings);
  if (running) {
    await requireSetherion(url, '/healthz');
    // No app can have this label, so only the platform would answer 200.
    const app = appUrl('doctor--check');
    await requireSetherion(app, '/_api/auth/me');
    if ((await open(app, '/healthz')).statusCode === 200) {
      throw new Error("Apps' addresses reach the platform: have the proxy pass the Host header on unchanged.");
    }
  }
  if (url.startsWith('https:') && settings.proxies === 0) {
    return {
      note: "All callers share the limits of the proxy's address: set SETHERION_PROXIES to the number of proxies.",
    };
  }
  return running
    ? { ok: `${url} and apps' addresses lead to Setherion.` }
    : { note: `${url} was not tried: run doctor again beside the running server.` };
}
