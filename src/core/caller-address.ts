import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import type { Settings } from './settings.ts';

/** One subscriber has a whole /64 to pick addresses from. An IPv4 address inside IPv6 is that IPv4 address. */
function networkOf(address: string): string {
  if (!address.includes(':')) return address;
  const canonical = new URL(`http://[${address.replace(/%.*/, '')}]`).hostname.slice(1, -1);
  const [head = [], tail = []] = canonical.split('::').map((half) => half.split(':').filter(Boolean));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill('0'), ...tail];
  if (groups.slice(0, 6).join(':') !== '0:0:0:0:0:ffff') return `${groups.slice(0, 4).join(':')}::/64`;
  return Buffer.from(
    groups
      .slice(6)
      .map((group) => group.padStart(4, '0'))
      .join(''),
    'hex',
  ).join('.');
}

/** Each proxy appends the address that called it, so whatever stands further left is the client's own word. */
function forwardedAddress({ headers }: IncomingMessage, proxies: number): string | undefined {
  const entry =
    String(headers['x-forwarded-for'] ?? '')
      .split(',')
      .at(-proxies)
      ?.trim() ?? '';
  const address = entry.replace(/^\[(.+)\](?::\d+)?$|^([\d.]+):\d+$/, '$1$2');
  return isIP(address) ? address : undefined;
}

/** What every limit on an address counts by. */
export function addressOf(incoming: IncomingMessage, { proxies }: Pick<Settings, 'proxies'>): string {
  const forwarded = proxies > 0 ? forwardedAddress(incoming, proxies) : undefined;
  return networkOf(forwarded ?? incoming.socket.remoteAddress ?? '');
}
