import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createAddresses } from '../../../src/core/addresses.ts';
import { Refusal } from '../../../src/core/refusal.ts';
import { readSettings } from '../../../src/core/settings.ts';
import { readDomain } from '../../../src/hosting/domains/name.ts';
import { recordsFor } from '../../../src/hosting/domains/records.ts';

const addresses = createAddresses({ url: 'https://www.build.example', appsUrl: 'https://*.apps.example' });

test.each([
  [' Shop.EXAMPLE.\r\n', 'shop.example'],
  ['HTTPS://www.shop.example:8443/a?b#c', 'www.shop.example'],
  ['shop.example/menu', 'shop.example'],
  ['\uFEFF“shop.example”\u200E\u00A0', 'shop.example'],
  ['Bücher.example', 'xn--bcher-kva.example'],
  ['bu\u0308cher。example', 'xn--bcher-kva.example'],
  ['myapps.example', 'myapps.example'],
  [' ', null],
])('%j is read as %s', (typed, name) => {
  expect(readDomain(addresses, typed)).toBe(name);
});

test.each([
  [/Setherion itself/, ['www.build.example', 'https://BUILD.example./']],
  [/change the slug/, ['apps.example', 'shop.apps.example', 'a.b.apps.example']],
  [/numeric/, ['192.0.2.1', '3221225985', '2001:db8::1', 'http://[2001:db8::1]:80/']],
  [/wildcard/, ['*.shop.example']],
  [/one machine/, ['shop.localhost']],
  [/not a domain name/, ['shop', 'ana@shop.example', 'a.example\nb.example', 'a.example,b.example', 'a..example']],
  [/not a domain name/, ['-a.example', 'a_b.example', `${'a'.repeat(64)}.example`, 'ftp://a.example', '<b>.example']],
  [/over 242/, [`${'a.'.repeat(118)}example`]],
])('refuses with %s', (cause, names) => {
  for (const name of names) expect(() => readDomain(addresses, name), name).toThrow(cause);
});

test('any text is refused, or gives a name that reads as itself', () => {
  const typed = fc.oneof(fc.string({ unit: 'binary' }), fc.domain(), fc.webUrl());
  const property = fc.property(typed, (text) => {
    let name;
    try {
      name = readDomain(addresses, text);
    } catch (error) {
      return error instanceof Refusal;
    }
    return name === null || (/^[a-z0-9.-]+$/.test(name) && readDomain(addresses, name) === name);
  });
  fc.assert(property, { seed: 7, numRuns: 500 });
});

test.each([
  [{ url: 'https://build.example' }, 'CNAME', 'shop.build.example'],
  [{ url: 'https://build.example', appsUrl: 'http://*.localhost:4600' }, 'CNAME', 'build.example'],
  [{ url: 'http://192.0.2.1', port: 80 }, 'A', '192.0.2.1'],
  [{ url: 'http://[2001:db8::1]', port: 80 }, 'AAAA', '2001:db8::1'],
])('with %j, visitors are led by %s %s', (settings, type, value) => {
  const [, record] = recordsFor(createAddresses(settings), { id: 'id', slug: 'shop' }, 'a.example');
  expect(record).toEqual({ type, name: 'a.example', value });
});

test('SETHERION_DNS_SERVERS takes numeric addresses with optional ports', () => {
  const read = (text) => readSettings({ SETHERION_DNS_SERVERS: text }).dnsServers;
  expect(read('192.0.2.1, 2001:db8::1,[2001:db8::2]:5353')).toEqual(['192.0.2.1', '2001:db8::1', '[2001:db8::2]:5353']);
  for (const wrong of ['dns.example', '192.0.2.1:0', '192.0.2.1:70000', ','])
    expect(() => read(wrong)).toThrow(/numeric/);
});
