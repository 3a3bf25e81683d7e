import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { startDns } from '../../support/dns.js';
import { useSetherion } from '../../support/server.js';

const dns = await startDns();
afterAll(dns.close);
const server = useSetherion({ env: dns.env });

const visit = (domain, path = '/', options) => server.visit(`http://${domain}${path}`, options);
const titleAt = async (domain) => /<title>(.*?)<\/title>/.exec((await visit(domain)).text)?.[1];
const ask = async (host) => (await server.visit(`/api/tls/ask?domain=${encodeURIComponent(host)}`)).status;
const lookUps = (domain) => dns.asked.filter((name) => name === `_setherion.${domain}`).length;

/** A published app that claims `domain`. `send` gives the domain again, as an assistant would. */
async function claim(name, domain, account = server.owner) {
  const project = await account.project(name);
  await project.call('publish_project');
  const send = () => project.call('update_project', { domain });
  const first = await send();
  const [proof] = first.project.domain.records;
  const prove = () => dns.txt.set(proof.name, [...(dns.txt.get(proof.name) ?? []), proof.value]);
  const isVerified = async () => (await project.call('get_project')).project.domain.verified;
  return { ...project, first, proof, send, prove, isVerified };
}

test('a domain is answered with its records, and served once the TXT record is there', async () => {
  const shop = await claim('Shop', 'https://WWW.Shop.example./menu?a=1');
  expect(shop.first.project.domain).toEqual({
    name: 'www.shop.example',
    url: `http://www.shop.example:${server.port}`,
    verified: false,
    records: [
      { type: 'TXT', name: '_setherion.www.shop.example', value: expect.stringMatching(/^setherion-verify=\w{32}$/) },
      { type: 'CNAME', name: 'www.shop.example', value: 'localhost' },
    ],
  });
  expect(shop.first.message).toMatch(/^Set both records.*no public address/);
  expect(lookUps('www.shop.example')).toBe(0);

  for (const [values, message] of [
    [undefined, /no TXT record/],
    [[], /no TXT record/],
    [['setherion-verify=0'], /another value/],
    ['fail', /DNS gave no answer/],
  ]) {
    dns.txt.set(shop.proof.name, values);
    expect((await shop.send()).project.domain.verified).toBe(false);
    expect((await shop.send()).message).toMatch(message);
    expect(await titleAt('www.shop.example')).not.toBe('Shop');
    expect(await ask('www.shop.example')).toBe(404);
  }

  const { value } = shop.proof;
  dns.txt.set(shop.proof.name, ['v=spf1', [`"${value.slice(0, 20)}`, `${value.slice(20)}" `]]);
  expect((await shop.send()).project.domain.verified).toBe(true);
  expect([await titleAt('www.shop.example'), await titleAt('WWW.shop.example.')]).toEqual(['Shop', 'Shop']);
  expect((await visit('www.shop.example', '/api/v1/openapi.json')).status).toBe(404);
  expect(await ask('www.shop.example')).toBe(200);

  await shop.call('update_project', { slug: 'new-shop' });
  expect(await titleAt('www.shop.example')).toBe('Shop');
  expect(await shop.refused('update_project', { name: 'Other', domain: '192.0.2.1' })).toMatch(/numeric/);
  expect((await shop.call('get_project')).project).toMatchObject({ name: 'Shop', domain: { verified: true } });
  const copy = await server.owner.call('create_project', { name: 'Copy', from_project_id: shop.id });
  expect(copy.project.domain).toBeNull();

  expect((await shop.call('update_project', { domain: 'other.example' })).project.domain.verified).toBe(false);
  expect([await ask('www.shop.example'), await ask('other.example')]).toEqual([404, 404]);
  expect((await shop.call('update_project', { domain: '' })).project.domain).toBeNull();
  expect((await server.owner.rest('POST', `/projects/${shop.id}/domain/verify`)).json.error).toMatch(/has no domain/);
});

test('the domain has the live backend, and goes offline with the app', async () => {
  const club = await claim('Club', 'club.example');
  const notes = { fields: { title: { type: 'text' } }, access: { read: 'anyone' } };
  await club.write({ 'backend.json': JSON.stringify({ collections: { notes } }) });
  await club.call('publish_project', { allow_wider_access: true });
  await club.call('change_records', { collection: 'notes', stage: 'live', changes: [{ create: { title: 'Tea' } }] });
  club.prove();
  const verify = (account) => account.rest('POST', `/projects/${club.id}/domain/verify`);
  expect((await verify(await server.newAccount())).status).toBe(404);
  expect((await verify(server.owner)).json.project.domain.verified).toBe(true);
  expect((await visit('club.example', '/_api/data/notes')).json.records).toMatchObject([{ title: 'Tea' }]);

  const statuses = async () => [
    (await visit('club.example')).status,
    (await visit('club.example', '/_api/data/notes')).status,
    await ask('club.example'),
  ];
  for (const goOffline of ['unpublish_project', 'delete_project']) {
    await club.call(goOffline);
    expect(await statuses()).toEqual([404, 404, 404]);
    await server.owner.rest('POST', `/trash/${club.id}/restore`);
    await club.call('publish_project');
    expect(await statuses()).toEqual([200, 200, 200]);
  }
});

test('a claim blocks nobody, and a domain changes hands only as its DNS does', async () => {
  const early = await claim('Early', 'bakery.example', await server.newAccount());
  const real = await claim('Real', 'bakery.example');
  real.prove();
  await Promise.all([early.send(), real.send(), early.send()]);
  const state = async () => [await titleAt('bakery.example'), await early.isVerified(), await real.isVerified()];
  expect(await state()).toEqual(['Real', false, true]);

  dns.txt.delete(real.proof.name);
  await early.send();
  expect(await state()).toEqual(['Real', false, true]);

  early.prove();
  real.prove();
  expect((await early.send()).message).toMatch(/belongs to another project/);
  expect(await state()).toEqual(['Real', false, true]);

  dns.txt.set(early.proof.name, [early.proof.value]);
  await early.send();
  expect(await state()).toEqual(['Early', true, false]);

  real.prove();
  await early.call('delete_project');
  await real.send();
  expect(await titleAt('bakery.example')).toBe('Real');
});

test("a visit checks the domain, and so does a proxy's question, at a bounded rate", async () => {
  (await claim('Visited', 'visited.example')).prove();
  expect(await titleAt('visited.example')).toBe('Visited');
  (await claim('Asked', 'asked.example')).prove();
  expect(await ask('asked.example')).toBe(200);

  await claim('Waiting', 'waiting.example');
  await Promise.all(Array.from({ length: 10 }, () => ask('waiting.example')));
  // A claim on the name of a tunnel must not take the platform away from it.
  expect((await visit('waiting.example', '/healthz')).json).toEqual({ ok: true });
  expect(lookUps('waiting.example')).toBe(1);
});

test('foreign hosts reach the platform without a query or a look-up each', async () => {
  const selects = vi.spyOn(server.db(), 'selectFrom');
  onTestFinished(() => selects.mockRestore());
  const before = dns.asked.length;
  for (let host = 0; host < 40; host++)
    expect((await visit(`t${host}.example`, '/healthz')).json).toEqual({ ok: true });
  expect(selects.mock.calls.length).toBeLessThan(4);
  expect(dns.asked.length).toBe(before);
});

test('a proxy may get certificates for published hosts only', async () => {
  const app = await server.owner.project('Certified');
  expect(await ask('certified.localhost')).toBe(404);
  await app.call('publish_project');
  await app.call('update_project', { slug: 'renamed' });
  expect([await ask('certified.localhost'), await ask('Renamed.localhost.')]).toEqual([200, 200]);
  const [{ previewUrl }] = (await app.call('list_versions')).versions;
  const previews = [app.previewUrl, previewUrl].map((url) => new URL(url).hostname);
  for (const host of [...previews, 'localhost', 'a.renamed.localhost', 'nobody.example', '192.0.2.1', 'a\0b', '@']) {
    expect(await ask(host), host).toBe(404);
  }
  expect(await ask('')).toBe(400);
});
