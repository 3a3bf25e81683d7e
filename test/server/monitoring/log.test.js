import * as fc from 'fast-check';
import { sql } from 'kysely';
import { expect, onTestFinished, test } from 'vitest';
import { readableLine, safeFields, withoutSecrets } from '../../../src/core/log-fields.ts';
import { readSettings } from '../../../src/core/settings.ts';
import { openStore } from '../../../src/store/store.ts';
import { headingEdit } from '../../support/edits.js';
import { send } from '../../support/http.js';
import { startModel } from '../../support/model/server.js';
import { newAssistant } from '../../support/oauth.js';
import { browserAt, cookieOf, tokenOf } from '../../support/person.js';
import { png } from '../../support/pictures.js';
import { commandLine } from '../../support/process.js';

const linesOf = (stderr) => stderr.match(/^\{.*/gm)?.map((line) => JSON.parse(line)) ?? [];

test('with every request logged, no secret reaches the log', async () => {
  const model = await startModel({});
  onTestFinished(() => model.close());
  const server = await (await commandLine()).serve({ ...model.env, SETHERION_LOG: 'requests' });
  server.visit = (address, options) => send(new URL(address, server.url), { port: server.port, ...options });
  const setUp = { token: tokenOf(server.output.stdout.match(/http\S+#\S+/)[0]), email: 'ana@example.com' };
  const signedIn = await browserAt(server).send('POST', '/api/session/link/use', {
    ...setUp,
    password: 'marzipan 123',
  });
  const tokens = await (await newAssistant(server)).connect(browserAt(server, cookieOf(signedIn)));
  const app = await server.as(tokens.access_token).project();
  model.script(...headingEdit('Marzipan'), { status: 400, message: 'Not marzipan.' });
  await app.call('edit_project', { instruction: 'Sell marzipan.' });
  await app.refused('edit_project', { instruction: 'More marzipan.' });
  const { headers } = await server.as(server.key).rest('GET', '/projects?query=marzipan');
  const { downloadUrl } = await app.call('export_project');
  const upload = tokenOf((await app.call('get_upload_link', { path: 'public/logo.png' })).uploadUrl);
  const versionUrl = (await app.call('list_versions')).versions[0].previewUrl;
  expect((await server.as(upload).rest('POST', '/upload', png())).status).toBe(200);
  for (const address of [downloadUrl, `${app.previewUrl}/marzipan?marzipan`, versionUrl]) {
    expect((await server.visit(address, { headers: { 'x-request-id': 'marzipan' } })).status).toBe(200);
  }

  const { stderr } = await server.stop('SIGTERM');
  const labels = [app.previewUrl, versionUrl].map((address) => new URL(address).hostname.split('.')[0]);
  const secrets = [server.key, setUp.token, cookieOf(signedIn), tokens.access_token, tokens.refresh_token, upload];
  for (const secret of [...secrets, downloadUrl, ...labels]) expect(stderr).not.toContain(secret.slice(-20));
  expect(stderr).not.toMatch(/marzipan|ana@|\?/i);
  const lines = linesOf(stderr);
  expect(new Set(lines.map(({ area }) => area))).toEqual(new Set(['sign-in', 'mcp', 'rest', 'link', 'app']));
  expect(lines.filter(({ requestId }) => requestId === headers['x-request-id'])).toMatchObject([
    { level: 'info', method: 'GET', status: 200, operation: 'list_projects', credentialId: expect.any(String) },
  ]);
});

test("by default only problems are logged, under the id in the header and in the 500's sentence", async () => {
  const { serve, installation } = await commandLine();
  const server = await serve();
  const owner = server.as(server.key);
  const app = await owner.project();
  const store = await openStore(readSettings(installation.env));
  await sql`alter table "projects" rename to "gone"`.execute(store.db).finally(() => store.close());

  const rest = await owner.rest('GET', `/projects/${app.id}/versions`);
  const params = { name: 'list_versions', arguments: { project_id: app.id } };
  const mcp = await owner.mcp({ jsonrpc: '2.0', id: 1, method: 'tools/call', params });
  const page = await send(app.previewUrl, { port: server.port });
  expect([rest.status, page.status]).toEqual([500, 500]);
  for (const { text, headers } of [rest, mcp, page])
    expect(text).toContain(`find ${headers['x-request-id']} in its log`);
  expect(linesOf((await server.stop('SIGTERM')).stderr)).toMatchObject(
    [rest, mcp, page].map(({ headers }) => ({
      level: 'error',
      requestId: headers['x-request-id'],
      err: { message: expect.stringContaining('projects') },
    })),
  );
});

test('an error is logged without the request, row or input that a library put in it', () => {
  let cause;
  try {
    JSON.parse('Sell marzipan');
  } catch (error) {
    cause = error;
  }
  const err = Object.assign(new Error('Failed', { cause }), { requestBodyValues: 'marzipan', detail: 'marzipan' });
  const line = JSON.stringify({ time: 0, level: 'error', msg: 'failed', ...safeFields({ err, body: ['marzipan'] }) });
  expect(line).not.toContain('marzipan');
  expect(readableLine(line)).toMatch(/^[\d:]+ error failed body=\[hidden]\n {2}Error: Failed\n {4}at .+SyntaxError/s);
});

test('secrets are taken out of any sentence', () => {
  const forms = ['sth_%', 'sto_%', 'Bearer %', 'postgres://ana:%@db/app', 'https://a.example/b?key=%', '/upload#%'];
  forms.push('http://preview--%.localhost', 'http://ver--%.localhost', 'http://localhost/api/links/a.%');
  const secret = fc.stringMatching(/^[0-9][a-zA-Z0-9]{11,60}$/);
  fc.assert(
    fc.property(fc.lorem(), fc.constantFrom(...forms), secret, (words, form, value) => {
      const cleaned = withoutSecrets(`${words} ${form.replace('%', value)} ${words}`);
      return !cleaned.includes(value) && cleaned.startsWith(words) && cleaned.endsWith(words);
    }),
    { seed: 8 },
  );
});
