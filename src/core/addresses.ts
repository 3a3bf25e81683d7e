import { isIP } from 'node:net';
import type { Settings } from './settings.ts';

export interface Addresses {
  /** The platform's origin. */
  url: string;
  mcpUrl: string;
  hostname: string;
  /** The platform's host name less `www.`, if it has one. */
  bareHostname?: string;
  /** The domain that apps' labels stand under. */
  appsDomain: string;
  /** Labels that no app may take. */
  reservedLabels: ReadonlySet<string>;
  appUrl(label: string): string;
  /** What stands before the apps' domain in a host name; undefined for the platform and for foreign names. */
  labelOf(hostname: string): string | undefined;
}

/** A custom domain goes wherever an app's label does, behind a mark that no host name can hold. */
export const domainLabel = (domain: string) => `@${domain}`;

export const domainIn = (label: string) => (label.startsWith('@') ? label.slice(1) : undefined);

export function createAddresses(settings: Pick<Settings, 'url' | 'appsUrl' | 'port'>): Addresses {
  const platform = new URL(settings.url ?? `http://localhost:${settings.port}`);
  // A numeric address has no subdomains.
  const defaultAppsUrl = isIP(platform.hostname.replace(/^\[|\]$/g, ''))
    ? `http://*.localhost:${settings.port}`
    : `${platform.protocol}//*.${platform.host.replace(/^www\./, '')}`;
  const appsUrl = settings.appsUrl ?? defaultAppsUrl;
  const suffix = new URL(appsUrl.replace('*', 'x')).hostname.slice(1);
  const labelUnder = (hostname: string) => (hostname.endsWith(suffix) ? hostname.slice(0, -suffix.length) : undefined);
  const bareHostname = platform.hostname.startsWith('www.') ? platform.hostname.slice(4) : undefined;

  return {
    url: platform.origin,
    mcpUrl: `${platform.origin}/api/mcp`,
    hostname: platform.hostname,
    bareHostname,
    appsDomain: suffix.slice(1),
    reservedLabels: new Set(['www', ...[platform.hostname, bareHostname ?? ''].flatMap((h) => labelUnder(h) ?? [])]),
    appUrl: (label) => appsUrl.replace(`*${suffix}`, domainIn(label) ?? label + suffix),
    labelOf: (hostname) => (hostname === platform.hostname ? undefined : labelUnder(hostname)),
  };
}

/** Whether an assistant that runs on someone else's servers could reach this address, going by its form alone. */
export function isPublicAddress(url: string): boolean {
  const { protocol, hostname } = new URL(url);
  // A bare number, a name with no dot and these endings are all marks of a private network.
  const isPrivate =
    isIP(hostname) || !hostname.includes('.') || /\.(localhost|local|internal|lan|home\.arpa|test)$/.test(hostname);
  return protocol === 'https:' && !isPrivate;
}
