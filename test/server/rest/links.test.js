import { afterEach, beforeAll, expect, test, vi } from 'vitest';
import { useSetherion } from '../../support/server.js';

const server = useSetherion();
// The last byte makes it binary, so that read_file gives a link.
const bytes = Buffer.from('<script>alert(1)</script>\0');
let project;
let link;

async function linkTo(path) {
  await project.call('change_files', { changes: [{ path, content: bytes.toString('base64'), encoding: 'base64' }] });
  return (await project.call('read_file', { path })).downloadUrl;
}

beforeAll(async () => {
  project = await server.owner.project();
  link = await linkTo("files/l'été (1).png");
});
afterEach(() => vi.useRealTimers());

test('a link gives the bytes under their name with no credential, after a restart too', async () => {
  await server.restart();
  const response = await server.visit(link);
  expect(response.bytes).toEqual(bytes);
  expect(response.headers).toMatchObject({
    'content-type': 'image/png',
    'content-disposition': "attachment; filename*=UTF-8''l%27%C3%A9t%C3%A9%20%281%29.png",
  });
});

test.each(['html', 'svg', 'xhtml', 'xml', 'js'])("a .%s file cannot run on the platform's origin", async (ending) => {
  const { headers } = await server.visit(await linkTo(`files/page.${ending}`));
  expect(headers).toMatchObject({
    'content-type': 'application/octet-stream',
    'content-disposition': expect.stringMatching(/^attachment;/),
    'content-security-policy': "sandbox; default-src 'none'",
    'x-content-type-options': 'nosniff',
  });
});

test('a link that was altered or cut gives nothing', async () => {
  const [, start, payload, signature] = link.match(/^(.*\/)(.*)\.(.*)$/);
  const signed = JSON.parse(Buffer.from(payload, 'base64url'));
  const prolonged = Buffer.from(JSON.stringify({ ...signed, expiresAt: signed.expiresAt * 2 })).toString('base64url');
  for (const token of [`${prolonged}.${signature}`, `${payload}.${signature.slice(1)}`, `${payload}.`, payload, 'é']) {
    const { status, json } = await server.visit(start + token);
    expect([status, json.error]).toEqual([404, expect.stringContaining('incomplete or not from this server')]);
  }
});

test('a link lasts an hour', async () => {
  const now = Date.now();
  const fresh = await linkTo('files/clock.png');
  vi.setSystemTime(now + 59 * 60_000);
  expect((await server.visit(fresh)).status).toBe(200);
  vi.setSystemTime(now + 61 * 60_000);
  const { status, json } = await server.visit(fresh);
  expect([status, json.error]).toEqual([404, 'This link has expired: ask for a new one.']);
});
