import { Validator } from '@seriousme/openapi-schema-validator';
import Ajv from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { createKey } from '../../src/accounts/keys.ts';
import { ensureAccount } from '../../src/accounts/people.ts';
import { operations } from '../../src/operations/catalogue.ts';
import { accountAt } from '../support/account.js';
import { newAssistant } from '../support/oauth.js';
import { signInOwner, signUpPerson } from '../support/person.js';
import { useSetherion } from '../support/server.js';
import { everythingStored } from '../support/stored.js';
import { scriptedEdits } from './mcp/scripted-edits.js';
import { entriesOf, site, zipOf } from './transfer/support.js';

const server = useSetherion({ model: true, env: { SETHERION_BROWSER: '' } });
const hold = scriptedEdits(server);

const note = { 'notes.md': 'Oat milk\n' };

async function addNotes(project) {
  const notes = { fields: { title: { type: 'text', default: 'New' } } };
  await project.write({ 'backend.json': JSON.stringify({ collections: { notes } }) });
  await project.call('change_records', { collection: 'notes', stage: 'preview', changes: [{ create: {} }] });
}

function readyEdit() {
  const { instruction, finish } = hold();
  finish();
  return instruction;
}

/**
 * A call that succeeds, for each operation that needs more than a new project. `before` prepares that. `args` are
 * the endpoint's arguments beside `project_id`, and `asTool` turns them into the tool's where those differ.
 */
const samples = {
  list_projects: { args: () => ({ query: 'walk' }) },
  create_project: { args: ({ id }) => ({ name: 'Walk', from_project_id: id }) },
  update_project: { args: () => ({ name: 'Stroll', knowledge: 'Green' }) },
  list_trash: { before: (project) => project.call('delete_project') },
  restore_project: { before: (project) => project.call('delete_project') },
  edit_project: {
    args: () => ({ prompt: readyEdit() }),
    asTool: ({ prompt, ...args }) => ({ ...args, instruction: prompt }),
  },
  edit_status: {
    before: (project) => project.call('edit_project', { instruction: readyEdit() }),
    args: () => ({ run_id: 'latest' }),
  },
  cancel_edit: {
    async before(project) {
      const { instruction, finish } = hold();
      const { runId } = await project.call('edit_project', { instruction, wait: 0 });
      // An edit that is left running would be taken up again by a later test's restart.
      onTestFinished(async () => {
        finish();
        const run = server.db().selectFrom('runs').select('status').where('id', '=', runId);
        await expect.poll(() => run.executeTakeFirst(), { timeout: 10_000 }).toEqual({ status: 'done' });
      });
      // Its first event would otherwise arrive while a later test compares what is stored.
      const events = server.db().selectFrom('runEvents').selectAll().where('runId', '=', runId);
      await expect.poll(() => events.execute(), { timeout: 10_000 }).not.toEqual([]);
    },
    args: () => ({ run_id: 'latest' }),
  },
  list_edits: { before: (project) => project.call('edit_project', { instruction: readyEdit() }) },
  get_guide: { args: () => ({ topic: 'design' }) },
  list_files: { args: () => ({ version: 1, offset: 1 }) },
  read_file: { args: () => ({ path: 'src/App.tsx' }) },
  search_files: { args: () => ({ query: 'export default' }) },
  change_files: { args: () => ({ changes: [{ path: 'src/App.tsx', content: 'export default <' }] }) },
  get_upload_link: { args: () => ({ path: 'public/logo.png' }) },
  inspect_app: { args: () => ({ device: 'phone' }) },
  list_versions: { before: (project) => project.write(note) },
  get_diff: { before: (project) => project.write(note), args: () => ({ from: 1, to: 2 }) },
  restore_version: { before: (project) => project.write(note), args: () => ({ version: 1 }) },
  unpublish_project: { before: (project) => project.call('publish_project') },
  verify_domain: { before: (project) => project.call('update_project', { domain: 'walk.example' }) },
  get_phone_app: { before: (project) => project.call('publish_project'), args: () => ({ way: 'native' }) },
  export_project: { before: addNotes, args: () => ({ version: 2, include_data: true }) },
  import_project: { args: () => ({ name: 'Walk' }) },
  import_version: { args: () => ({ base_version: 1, message: 'From a zip' }) },
  list_collections: { before: addNotes, args: () => ({ stage: 'preview' }) },
  list_records: { before: addNotes, args: () => ({ collection: 'notes', stage: 'preview' }) },
  change_records: { before: addNotes, args: () => ({ collection: 'notes', changes: [{ create: { title: 'Tea' } }] }) },
  export_csv: { before: addNotes, args: () => ({ collection: 'notes' }) },
  import_csv: { before: addNotes, args: () => ({ collection: 'notes', date_order: 'day-first' }) },
  update_app_user: { before: addNotes, args: () => ({ email: 'ana@example.com', role: 'admin' }) },
};

const newKey = async (person) => ({ key_id: (await person.rest('POST', '/keys', { name: 'Old' })).json.key.id });

async function newConnection(person) {
  await (await newAssistant(server)).connect(person);
  return { connection_id: (await person.rest('GET', '/connections')).json.connections[0].id };
}

/** For the operations that need a session: the arguments of a call that succeeds for this person. */
const sessionSamples = {
  create_key: () => ({ name: 'Laptop', read_only: true, expires_in_days: 30 }),
  rename_key: async (person) => ({ ...(await newKey(person)), name: 'New' }),
  revoke_key: newKey,
  list_connections: (person) => newConnection(person).then(() => ({})),
  disconnect_assistant: newConnection,
  test_model: () => server.restart().then(() => ({})),
  save_model: () =>
    server
      .restart({ SETHERION_MODEL: '' })
      .then(() => ({ provider: 'openai-compatible', models: ['a'], url: server.model.url })),
  remove_model: () => server.restart({ SETHERION_MODEL: '' }).then(() => ({})),
  invite_person: () => ({ email: 'invited@example.com' }),
  set_token_budget: async () => ({ person_id: (await signUpPerson(server)).id, daily_tokens: 5000 }),
  create_password_link: async () => ({ person_id: (await signUpPerson(server)).id }),
};

let document;
beforeAll(async () => {
  document = (await server.visit('/api/v1/openapi.json')).json;
});

const entryOf = ({ path, method }) => document.paths[path][method.toLowerCase()];

/** Calls an endpoint the way a generated client would: from the OpenAPI document alone. */
function overRest(account, operation, args) {
  const { parameters, requestBody } = entryOf(operation);
  const body = { ...args };
  const query = new URLSearchParams();
  let { path } = operation;
  for (const { name, in: place } of parameters.filter(({ name }) => name in args)) {
    if (place === 'path') path = path.replace(`{${name}}`, args[name]);
    else query.set(name, args[name]);
    delete body[name];
  }
  if (requestBody?.content['application/zip']) return account.rest('POST', `${path}?${query}`, zipOf(entriesOf(site)));
  if (requestBody?.content['text/csv']) return account.rest('POST', `${path}?${query}`, 'title\nTea\n');
  if (requestBody) expectToFit(requestBody, body);
  else expect(body).toEqual({});
  return account.rest(operation.method, `${path}?${query}`, requestBody && body);
}

const overMcp = (account, { name }, args) => account.tool(name, samples[name]?.asTool?.(args) ?? args);

// Undocumented fields are removed from a copy, which then differs.
const ajv = addFormats(new Ajv({ removeAdditional: 'all' })).addKeyword('components');

function expectToFit({ content }, value) {
  // Ajv would empty even an object that is documented to take any field.
  const schema = JSON.stringify(content['application/json'].schema, (key, entry) =>
    key === 'additionalProperties' && entry === true ? undefined : entry,
  );
  const validate = ajv.compile({ ...JSON.parse(schema), components: document.components });
  const documented = structuredClone(value);
  validate(documented);
  expect(validate.errors).toBeNull();
  expect(value).toEqual(documented);
}

async function arrange({ name, endpoint }) {
  const email = `${crypto.randomUUID()}@example.com`;
  const account = await server.newAccount(email);
  const project = await account.project('Walk');
  await samples[name]?.before?.(project);
  const args = { ...(endpoint.input.project_id && { project_id: project.id }), ...samples[name]?.args?.(project) };
  return { account, email, project, args };
}

/** A result less what differs between twin projects: ids, times, addresses and token counts. */
const comparable = (result) =>
  JSON.stringify(result, null, 1)
    .replace(/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/g, 'ID')
    .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, 'TIME')
    .replace(/\/\/[\w-]+\.localhost|"slug": "[\w-]+"/g, 'LABEL')
    .replace(/\/api\/links\/[\w.-]+|(reset|upload)#[\w.-]+/g, 'LINK')
    .replace(/Tokens": \d+/g, 'Tokens');

test('every sample call is of an operation', () => {
  expect(operations.map(({ name }) => name)).toEqual(
    expect.arrayContaining(Object.keys({ ...samples, ...sessionSamples })),
  );
});

test('the OpenAPI document is valid 3.1, and names each endpoint after its tool', async () => {
  const validator = new Validator();
  expect(await validator.validate(structuredClone(document))).toEqual({ valid: true });
  expect(validator.version).toBe('3.1');
  expect(document.servers).toEqual([{ url: `${server.url}/api/v1` }]);
  for (const operation of operations) expect(entryOf(operation).operationId).toBe(operation.name);
});

const named = (chosen) => operations.filter(chosen).map((operation) => [operation.name, operation]);

describe.each(named(({ only }) => !only))('%s', (_, operation) => {
  test('answers as documented, and the same over MCP', async () => {
    const first = await arrange(operation);
    const { status, json } = await overRest(first.account, operation, first.args);
    expect({ status, json }).toMatchObject({ status: 200, json: { ok: true } });
    expectToFit(entryOf(operation).responses[200], json);
    if (!operation.tool) return;

    const twin = await arrange(operation);
    const { isError, content, structuredContent } = await overMcp(twin.account, operation, twin.args);
    expect({ isError, content }).toEqual({
      isError: false,
      content: [
        { type: 'text', text: JSON.stringify(structuredContent) },
        ...(json.screenshotUrl ? [expect.objectContaining({ type: 'image' })] : []),
      ],
    });
    expect(comparable(structuredContent)).toBe(comparable(json));
  });

  test(`${operation.hints.readOnly ? 'serves' : 'refuses'} a read-only key, and changes nothing`, async () => {
    const { email, args } = await arrange(operation);
    const userId = await ensureAccount(server.db(), email);
    const reader = accountAt(server, await createKey(server.db(), userId, 'Reader', { readOnly: true }));
    const before = await everythingStored(server);
    const { status, json } = await overRest(reader, operation, args);
    expect([status, json.error]).toEqual(
      operation.hints.readOnly ? [200, undefined] : [403, expect.stringContaining('read-only')],
    );
    expect(await everythingStored(server)).toEqual(before);
  });

  test('gives another account nothing, and changes nothing for it', async () => {
    const { account, project, args } = await arrange(operation);
    const stranger = await server.newAccount();
    const before = await everythingStored(server);
    const { status, json, text } = await overRest(stranger, operation, args);
    const result = operation.tool && (await overMcp(stranger, operation, args));

    if (Object.values(args).includes(project.id)) {
      expect([status, json.code]).toEqual([404, 'not_found']);
      expectToFit(entryOf(operation).responses.default, json);
      if (result) expect(result).toEqual({ content: [{ type: 'text', text: json.error }], isError: true });
    } else {
      expect(status).toBe(200);
      expect(text).not.toContain(project.id);
      if (result) expect(result.structuredContent).toEqual(json);
      // An import names no project, and makes one for whoever calls.
      if (json.projectId)
        return expect(await account.refused('get_project', { project_id: json.projectId })).toContain('not found');
    }
    expect(await everythingStored(server)).toEqual(before);
  });
});

describe.each(named(({ only }) => only))('%s', (name, operation) => {
  test('answers as documented, but not to a key or another account', async () => {
    const [owner, member] = [await signInOwner(server), await signUpPerson(server)];
    const args = (await sessionSamples[name]?.(owner)) ?? {};
    const entry = entryOf(operation);
    expect(entry.security).toEqual([{ session: operation.only === 'owner' ? ['owner'] : [] }]);
    expect(operation.tool).toBeUndefined();

    const before = await everythingStored(server);
    expect((await overRest(server.owner, operation, args)).json).toMatchObject({ code: 'forbidden' });
    if (operation.only === 'owner') expect((await overRest(member, operation, args)).status).toBe(403);
    else if (operation.path.includes('{')) expect((await overRest(member, operation, args)).status).toBe(404);
    else if (name === 'list_keys') expect((await overRest(member, operation, args)).json.keys).toHaveLength(1);
    else if (name === 'list_connections')
      expect((await overRest(member, operation, args)).json.connections).toEqual([]);
    expect(await everythingStored(server)).toEqual(before);

    const { status, json } = await overRest(owner, operation, args);
    expect(status).toBe(200);
    expectToFit(entry.responses[200], json);
  });
});
