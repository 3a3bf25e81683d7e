import { beforeAll, expect, test } from 'vitest';
import { password, publishBackend } from '../../support/app-backend.js';
import { send } from '../../support/http.js';
import { signInOwner } from '../../support/person.js';
import { useSetherion } from '../../support/server.js';
import { entriesOf, site, zipOf } from '../transfer/support.js';
import { createSpoiler, toJson } from './bad-values.js';

const server = useSetherion({ model: true });

const seed = Number(process.env.TEST_SEED ?? 8);

const fields = {
  title: { type: 'text' },
  price: { type: 'number' },
  done: { type: 'boolean' },
  day: { type: 'date' },
  size: { type: 'select', options: ['s', 'm'] },
  parent: { type: 'reference', collection: 'notes' },
  extra: { type: 'json' },
  photo: { type: 'file' },
};
const access = { read: 'anyone', create: 'anyone', update: 'anyone', delete: 'admin' };
const definition = { collections: { notes: { fields, access, indexes: [['title', 'price']] } } };

let owner, app, visitor, record, note, known;
beforeAll(async () => {
  owner = await signInOwner(server);
  app = await publishBackend(server.owner, definition);
  visitor = await app.live.signUp('ana@example.com');
  record = await visitor.create('notes', { title: 'Tea' });
  note = { title: 'Tea', price: 2, done: true, day: '2030-01-31', size: 's', parent: record.id, extra: { a: ['b'] } };
  const { key } = (await owner.rest('POST', '/keys', { name: 'Spare' })).json;
  known = {
    project_id: [app.project.id],
    from_project_id: [app.project.id],
    key_id: [key.id],
    person_id: [owner.id],
    run_id: ['latest'],
    collection: ['notes', 'notes', 'users'],
    path: ['src/App.tsx', '/'],
    email: ['bo@example.com'],
    domain: ['tea.example'],
    version: [1, 2],
  };
});

const changes = {
  files: () => [
    { path: 'notes.md', content: 'Tea' },
    { path: 'a.bin', content: 'AAAA', encoding: 'base64' },
    { path: 'index.html', find: '<title>', replace: '<title>A' },
    { path: 'notes.md', move_to: 'b.md' },
    { path: 'b.md', delete: true },
  ],
  records: () => [{ create: note }, { id: record.id, update: { ...note, $expect: { done: true } } }],
};

/** The arguments of a call that is spoilt in one place. */
function badArguments({ example, spoil, pick }, name, schema) {
  const listed = name === 'change_files' ? changes.files() : changes.records();
  const good = example(schema, { ...known, 'changes[]': listed });
  // The id mostly stays, or few requests would get past looking it up.
  const { project_id, ...others } = good;
  return project_id && Object.keys(others).length > 0 && pick([0, 1, 1, 1, 1, 1])
    ? Object.assign(spoil(others), { project_id })
    : spoil(good);
}

const queryOf = ({ inAddress }, values) =>
  Object.entries(values)
    .map(([name, value]) => `${inAddress(name)}=${inAddress(value)}`)
    .join('&');

/** Sends `count` requests, a few at a time, and gives the failures and how often each status came. */
async function run(count, requestFor) {
  const spoiler = createSpoiler(seed);
  const requests = Array.from({ length: count }, () => requestFor(spoiler)).values();
  const [failures, statuses] = [new Map(), {}];
  async function work() {
    for (const { kind, origin = server.url, ...request } of requests) {
      const headers = { ...request.headers, 'content-length': request.body?.length ?? 0 };
      const { status, text } = await send(origin, { ...request, headers });
      statuses[status] = (statuses[status] ?? 0) + 1;
      if (status < 500 && !text.includes('error of its own')) continue;
      // An inspection that passes every check gets as far as the browser, which this server is told not to have.
      if (status === 503 && text.includes('SETHERION_BROWSER is off')) continue;
      failures.set(
        kind,
        `${request.method} ${request.path.slice(0, 300)} ${String(request.body).slice(0, 400)}: ${text}`,
      );
    }
  }
  await Promise.all(Array.from({ length: 4 }, work));
  expect([...failures.values()]).toEqual([]);
  return statuses;
}

const asStudio = () => ({ cookie: owner.cookie, origin: server.url, 'sec-fetch-site': 'same-origin' });

/** These would end the project, or the means of reaching it, that the others need. */
const spared = (name, args) => name === 'delete_project' && args.project_id === app.project.id;

const minutes = 300_000;

test('2,500 to the backend of an app', { timeout: minutes }, async () => {
  const where = { title: { in: ['Tea'] }, price: { gt: 1 }, day: { lte: '2030-01-31' }, parent: record.id, done: true };
  await visitor.create('notes', note);
  const { nextCursor: cursor } = (await visitor.request('GET', 'data/notes?limit=1&sort=-title')).json;
  const options = { where, sort: '-title', search: 'tea', limit: 1, cursor, total: true, expand: 'parent', price: 2 };
  const calls = [
    ...Array(3).fill(['GET', 'data/notes', options]),
    ...Array(2).fill(['POST', 'data/notes', note]),
    ['PATCH', `data/notes/${record.id}`, { ...note, price: { $increment: 1 }, $expect: { title: 'Tea' } }],
    ['GET', `data/notes/${record.id}`, { expand: 'parent' }],
    ['DELETE', `data/notes/${record.id}`, {}],
    ['GET', 'files/a.b/c.png', {}],
    ['POST', 'auth/sign-in', { email: 'ana@example.com', password }],
    ['POST', 'auth/sign-up', { email: 'ana@example.com', password: 'short' }],
    ['POST', 'auth/reset', { token: 'a', password: 'short' }],
    ['POST', 'auth/password', { currentPassword: 'a', password: 'short' }],
  ];
  const statuses = await run(2500, (spoiler) => {
    const { pick, oneIn, spoil, inAddress, asBody, badFor } = spoiler;
    const [method, route, good] = pick(calls);
    const some =
      method === 'GET'
        ? Object.fromEntries(Object.entries(good).filter(([name]) => name === 'where' || oneIn(2)))
        : good;
    const parts = route.split('/').map((part, index) => (index > 0 && oneIn(10) ? inAddress(badFor(part)) : part));
    const headers = oneIn(4) ? {} : { authorization: `Bearer ${oneIn(20) ? inAddress(badFor('a')) : visitor.token}` };
    const request = {
      kind: method + route,
      origin: app.live.address,
      method,
      headers,
      path: `/_api/${parts.join('/')}`,
    };
    if (method === 'GET' || method === 'DELETE')
      return { ...request, path: `${request.path}?${queryOf(spoiler, spoil(some))}` };
    if (!oneIn(8)) return { ...request, body: asBody(toJson(spoil(some))) };
    const name = toJson(badFor('a.png')).slice(1, -1);
    const form = `--b\r\nContent-Disposition: form-data; name="photo"; filename="${pick([name, 'a\0.png'])}"\r\nContent-Type: ${name}\r\n\r\nx\r\n--b--`;
    return {
      ...request,
      headers: { ...headers, 'content-type': 'multipart/form-data; boundary=b' },
      body: asBody(form),
    };
  });
  expect(statuses[200]).toBeGreaterThan(100);
  expect(statuses[400]).toBeGreaterThan(1000);
});

test('4,000 made from the OpenAPI document', { timeout: minutes }, async () => {
  const { paths } = (await server.visit('/api/v1/openapi.json')).json;
  const entries = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).flatMap(([method, entry]) => {
      const parameters = entry.parameters.filter((parameter) => parameter.in !== 'header');
      const body = entry.requestBody?.content['application/json']?.schema;
      const schema = {
        type: 'object',
        properties: {
          ...Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
          ...body?.properties,
        },
        required: [...parameters.flatMap(({ name, required }) => (required ? name : [])), ...(body?.required ?? [])],
      };
      // Endpoints with more arguments have more to go wrong.
      return Array(Object.keys(schema.properties).length + 1).fill({ ...entry, path, method, schema });
    }),
  );
  const zip = zipOf(entriesOf(site));
  const statuses = await run(4000, (spoiler) => {
    const { pick, oneIn, inAddress, asBody, badFor } = spoiler;
    const { operationId, path, method, schema, requestBody, responses } = pick(entries);
    const args = badArguments(spoiler, operationId, schema);
    const isStream = 'text/event-stream' in responses[200].content;
    if (spared(operationId, args)) args.project_id = badFor('\0');
    const filled = path.replace(/\{(\w+)\}/g, (_, name) => {
      const value = args[name] ?? badFor('a');
      delete args[name];
      return inAddress(value);
    });
    const headers =
      operationId.includes('upload') && !path.includes('{')
        ? { authorization: `Bearer ${inAddress(badFor('a'))}` }
        : asStudio();
    if (oneIn(4)) headers['idempotency-key'] = headers['last-event-id'] = inAddress(badFor('a'));
    // A stream that opens would not end.
    const verb = oneIn(40) ? pick(['PUT', 'OPTIONS']) : isStream ? 'HEAD' : method.toUpperCase();
    const request = { kind: operationId, method: verb, headers, path: `/api/v1${filled}` };
    const [type] = Object.keys(requestBody?.content ?? {});
    if (type === 'application/json') return { ...request, body: asBody(toJson(args)) };
    const cell = () => JSON.stringify(toJson(badFor('a'))).replaceAll('\\"', '""');
    const files = {
      'application/zip': () =>
        Buffer.from(zip).fill(
          pick([0, 0xff]),
          ...pick([
            [0, 4],
            [8, 9],
            [18, 26],
            [zip.length - 12, zip.length - 2],
          ]),
        ),
      'text/csv': () => asBody(`${pick(Object.keys(fields))},title\n${cell()},${pick(['a', '\0'])}\n`),
    };
    return { ...request, path: `${request.path}?${queryOf(spoiler, args)}`, body: files[type]?.() };
  });
  expect(statuses[200]).toBeGreaterThan(100);
  expect(statuses[400]).toBeGreaterThan(1500);
  expect(await app.project.call('get_project')).toMatchObject({ ok: true });
});

test('2,500 made from the tools’ schemas', { timeout: minutes }, async () => {
  const { tools } = (await server.owner.mcp({ jsonrpc: '2.0', id: 1, method: 'tools/list' })).json.result;
  const weighted = tools.flatMap((tool) => Array(Object.keys(tool.inputSchema.properties).length).fill(tool));
  const statuses = await run(2500, (spoiler) => {
    const { pick, oneIn, spoil, asBody } = spoiler;
    const { name, inputSchema } = pick(weighted);
    const args = badArguments(spoiler, name, inputSchema);
    const params = { name, arguments: spared(name, args) ? {} : args, _meta: { progressToken: 1 } };
    const message = { jsonrpc: '2.0', id: 1, method: oneIn(30) ? 'initialize' : 'tools/call', params };
    const headers = { authorization: `Bearer ${server.owner.key}`, accept: pick(['*/*', 'text/event-stream']) };
    return {
      kind: name,
      method: 'POST',
      path: '/api/mcp',
      headers,
      body: asBody(toJson(oneIn(8) ? spoil(message) : message)),
    };
  });
  expect(statuses[200]).toBeGreaterThan(2000);
});

test('1,000 to sign-in, OAuth, links and pages', { timeout: minutes }, async () => {
  const redirect_uri = 'http://127.0.0.1/back';
  const client = {
    client_name: 'A',
    redirect_uris: [redirect_uri],
    token_endpoint_auth_method: 'none',
    grant_types: ['authorization_code'],
  };
  const metadata = (await server.visit('/.well-known/oauth-authorization-server')).json;
  const at = (name) => new URL(metadata[`${name}_endpoint`]).pathname;
  const { client_id } = (await server.visit(at('registration'), { method: 'POST', body: JSON.stringify(client) })).json;
  const resource = `${server.url}/api/mcp`;
  const asked = {
    client_id,
    redirect_uri,
    resource,
    response_type: 'code',
    state: 'a',
    scope: 'offline_access',
    code_challenge: 'a'.repeat(43),
    code_challenge_method: 'S256',
  };
  const calls = [
    ['json', at('registration'), client],
    ['query', at('authorization'), asked],
    ['query', '/api/consent', asked],
    [
      'form',
      at('token'),
      { client_id, redirect_uri, resource, grant_type: 'authorization_code', code: 'a', code_verifier: 'a'.repeat(43) },
    ],
    ['form', at('token'), { client_id, grant_type: 'refresh_token', refresh_token: 'a', scope: 'a' }],
    ['form', at('revocation'), { client_id, token: 'a', token_type_hint: 'refresh_token' }],
    ['json', '/api/session/sign-in', { email: 'owner@example.com', password: 'wrong' }],
    ['json', '/api/session/link', { token: 'a' }],
    ['json', '/api/session/link/use', { token: 'a', email: 'a@example.com', password }],
    ['query', '/api/tls/ask', { domain: 'tea.example' }],
    ...['/api/links/', '/', '/assets/'].map((path) => ['path', path]),
    ...['/', '/assets/'].map((path) => ['path', path, app.project.previewUrl]),
  ];
  const statuses = await run(1000, (spoiler) => {
    const { pick, spoil, asBody, inAddress, badFor } = spoiler;
    const [form, path, good] = pick(calls);
    const request = { kind: path, method: 'GET', path, headers: asStudio() };
    if (form === 'path') {
      const headers = {
        [pick(['range', 'cookie', 'accept-encoding', 'if-none-match'])]: `bytes=${inAddress(badFor(1))}-`,
      };
      return { ...request, origin: good, headers, path: path + inAddress(badFor('a')) };
    }
    if (form === 'query') return { ...request, path: `${path}?${queryOf(spoiler, spoil(good))}` };
    return {
      ...request,
      method: 'POST',
      body: asBody(form === 'json' ? toJson(spoil(good)) : queryOf(spoiler, spoil(good))),
    };
  });
  expect(statuses[302]).toBeGreaterThan(10);
  expect(statuses[400]).toBeGreaterThan(200);
});
