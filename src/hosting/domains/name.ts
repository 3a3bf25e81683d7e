import { isIP } from 'node:net';
import type { Addresses } from '../../core/addresses.ts';
import { limits } from '../../core/limits.ts';
import { Refusal } from '../../core/refusal.ts';
import { quote } from '../../core/text.ts';

const label = /^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/;

/** Spaces, quotes, brackets and invisible marks that come along when a name is copied. */
const wrapping = /^[\s\p{Cf}"'“”‘’<]+|[\s\p{Cf}"'“”‘’>]+$/gu;

/** The host that a typed name or a pasted address means, as DNS spells it. */
export function hostnameIn(given: string): string | undefined {
  const typed = given.replace(wrapping, '');
  if (isIP(typed)) return typed;
  // A URL drops line breaks, which would join two names into a third.
  if (/\s/.test(typed)) return undefined;
  const url = URL.parse(`http://${typed.replace(/^https?:\/\//i, '')}`);
  return url && !url.username && !url.password ? url.hostname.replace(/\.$/, '') : undefined;
}

export const isNumeric = (hostname: string) => hostname.startsWith('[') || isIP(hostname) > 0;

/** The domain that someone asked for, or null when they ask for none. */
export function readDomain(addresses: Addresses, given: string): string | null {
  if (given.trim() === '') return null;
  const refuse = (why: string) => new Refusal('invalid_input', `The domain ${quote(given.trim())} ${why}.`);
  const example = 'give one name that you own, such as www.example.com';
  const name = hostnameIn(given) ?? '';
  if (isNumeric(name)) throw refuse(`is a numeric address: ${example}`);
  if (name.startsWith('*.')) throw refuse(`is a wildcard: ${example}`);
  if ([addresses.hostname, `www.${addresses.hostname}`, addresses.bareHostname].includes(name)) {
    throw refuse(`is the address of Setherion itself: ${example}`);
  }
  if (name === addresses.appsDomain || addresses.labelOf(name) !== undefined) {
    throw refuse(`is part of ${addresses.appsDomain}, where every app has an address already: change the slug instead`);
  }
  if (name.endsWith('.localhost')) throw refuse(`works on one machine only: ${example}`);
  if (!name.includes('.') || !name.split('.').every((part) => label.test(part))) {
    throw refuse(`is not a domain name: ${example}`);
  }
  if (name.length > limits.domainCharacters) {
    throw refuse(`is over ${limits.domainCharacters} characters: choose a shorter one`);
  }
  return name;
}
