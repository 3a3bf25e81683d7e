import { exec } from 'node:child_process';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, test } from 'vitest';
import { operations } from '../../../src/operations/catalogue.ts';
import { useSetherion } from '../../support/server.js';
import { rpc } from './messages.js';

const server = useSetherion();
let tools;
let project;
beforeAll(async () => {
  ({ tools } = (await server.owner.mcp(rpc('tools/list'))).json.result);
  project = await server.owner.project('Coffee corner');
});

const toolNamed = (wanted) => tools.find(({ name }) => name === wanted);

describe('tools/list', () => {
  test('reads as last reviewed', async () => {
    await expect(`${JSON.stringify(tools, null, 2)}\n`).toMatchFileSnapshot('tools-list.snap');
  });

  test('stays under 28,000 characters', async () => {
    expect((await server.owner.mcp(rpc('tools/list'))).text.length).toBeLessThan(28_000);
  });

  test('gives each tool a title, a description that gives no orders, and all four hints', () => {
    const hint = expect.any(Boolean);
    for (const { name, title, description, annotations } of tools) {
      expect(title, name).toMatch(/\w/);
      expect(description, name).toMatch(/^.{20,999}$/);
      expect(description, name).not.toMatch(/\b(you must|you should|always|never|do not call|important)\b/i);
      expect(annotations, name).toEqual({
        title,
        readOnlyHint: hint,
        destructiveHint: hint,
        idempotentHint: hint,
        openWorldHint: hint,
      });
    }
  });

  test('marks every GET and inspect_app as read-only, and publishing as idempotent', () => {
    const reads = ({ name, tool, method }) => tool && (method === 'GET' || name === 'inspect_app');
    const gets = operations.filter(reads).map(({ name }) => name);
    expect(tools.filter(({ annotations }) => annotations.readOnlyHint).map(({ name }) => name)).toEqual(gets);
    expect(toolNamed('publish_project').annotations).toMatchObject({ idempotentHint: true, readOnlyHint: false });
  });

  test('has only the plain schemas that every assistant accepts', () => {
    function check(schema, place) {
      expect(schema.type, place).toBeTypeOf('string');
      for (const key of Object.keys(schema)) expect(key, place).not.toMatch(/^(\$.*|anyOf|oneOf|allOf|not|const)$/);
      for (const choice of schema.enum ?? []) expect(choice, place).toBeTypeOf('string');
      if (schema.type === 'array') check(schema.items, `${place}[]`);
      for (const [name, property] of Object.entries(schema.properties ?? {})) {
        expect(name, place).toMatch(/^[a-z]+(_[a-z]+)*$/);
        check(property, `${place}.${name}`);
      }
    }
    for (const { name, inputSchema } of tools) check(inputSchema, name);
    const change = toolNamed('change_files').inputSchema.properties.changes.items;
    expect(new Set(Object.values(change.properties).map(({ type }) => type))).toEqual(new Set(['string', 'boolean']));
  });

  test('lists as required exactly what a tool cannot do without', async () => {
    const examples = { string: 'x', integer: 1, array: [{ delete: true }] };
    for (const { name, inputSchema } of tools) {
      const { required = [], properties } = inputSchema;
      const args = Object.fromEntries(required.map((key) => [key, examples[properties[key].type]]));
      if (name === 'change_files') args.changes = [{ path: 'a', content: '' }];
      expect((await server.owner.tool(name, args)).content[0].text, name).not.toMatch(/^The argument/);
      for (const key of required) {
        expect(await server.owner.refused(name, { ...args, [key]: null })).toBe(
          `The argument ${key} is missing: add it.`,
        );
      }
    }
  });
});

describe('the reference commands, run by curl', () => {
  async function run(command) {
    const env = { PATH: process.env.PATH, SETHERION_API_KEY: server.owner.key };
    return JSON.parse((await promisify(exec)(command, { env })).stdout);
  }

  test('list the tools', async () => {
    const answer = await run(String.raw`curl -X POST ${server.url}/api/mcp \
  -H "Authorization: Bearer $SETHERION_API_KEY" \
  -H "Content-Type: application/json" \
  -d '{ "jsonrpc": "2.0", "id": 1, "method": "tools/list" }'`);
    expect(answer).toEqual({ jsonrpc: '2.0', id: 1, result: { tools } });
  });

  test('call a tool, whose result comes as text and as structure', async () => {
    const answer = await run(String.raw`curl -X POST ${server.url}/api/mcp \
  -H "Authorization: Bearer $SETHERION_API_KEY" \
  -H "Content-Type: application/json" \
  -d '{ "jsonrpc": "2.0", "id": 2, "method": "tools/call",
        "params": { "name": "list_projects", "arguments": { "query": "coffee" } } }'`);
    const projects = [{ id: project.id, name: 'Coffee corner', url: null, updatedAt: project.updatedAt }];
    const structuredContent = { ok: true, total: 1, truncated: false, offset: 0, nextOffset: null, projects };
    const content = [{ type: 'text', text: JSON.stringify(structuredContent) }];
    expect(answer).toEqual({ jsonrpc: '2.0', id: 2, result: { content, structuredContent, isError: false } });
  });
});

describe('arguments', () => {
  test.each([
    ['get_project', { project_id: 'gone' }, /^The project "gone" was not found: list_projects/],
    ['get_project', { project_id: 7 }, /^The argument project_id must be text\.$/],
    ['get_project', { projectId: 'x' }, /^There is no argument "projectId": this takes project_id\.$/],
    ['get_project', JSON.parse('{"project_id":"x","__proto__":{}}'), /^There is no argument "__proto__"/],
    ['get_project', '{"project_id":"x"}', /^The arguments must be a JSON object\.$/],
    ['get_project', ['x'], /^The arguments must be a JSON object\.$/],
    ['get_guide', { topic: 'cake' }, /^The argument topic must be one of overview, /],
    ['create_project', { name: ' ' }, /^The argument name is empty/],
    ['create_project', { name: 'a\0b' }, /^The argument name has a NUL/],
    ['create_project', { name: '\ud83d' }, /^The argument name has half of a character/],
    ['edit_status', { project_id: 'x', wait: -1 }, /^The argument wait must be a number of seconds, 0 or more\.$/],
    ['edit_project', { project_id: 'x', instruction: 'a', model: 'b' }, /^There is no argument "model"/],
    ['edit_project', { project_id: 'x', prompt: 'a' }, /^There is no argument "prompt": this takes .*instruction/],
    ['change_files', { project_id: 'x', changes: [] }, /^The argument changes is empty/],
    ['change_files', { project_id: 'x', changes: [null] }, /^The argument changes\[0\] must be a JSON object\.$/],
    ['change_files', { project_id: 'x', changes: [{ file: 'a' }] }, /changes\[0\] has an unknown field "file"/],
  ])('%s with %j is refused in one sentence and nothing else', async (name, args, sentence) => {
    expect(await server.owner.tool(name, args)).toEqual({
      content: [{ type: 'text', text: expect.stringMatching(sentence) }],
      isError: true,
    });
  });

  test('a list past its limit is refused for its length, before its entries are read', async () => {
    expect(await project.refused('change_files', { changes: Array(200_000).fill({ file: 0 }) })).toBe(
      'The argument changes has more than 500 entries: send them in several calls.',
    );
  });

  test('an offset may be text', async () => {
    const page = await project.call('list_files', { offset: 2 });
    expect(page.offset).toBe(2);
    for (const offset of ['2', ' 2 ']) expect(await project.call('list_files', { offset })).toEqual(page);
  });

  test.each([-1, '-1', 1.5, '1.5', 'two', '', '0x2', true, [1], 1e30])('the offset %j is refused', async (offset) => {
    expect(await server.owner.refused('list_projects', { offset })).toBe(
      'The argument offset must be a whole number, 0 or more.',
    );
  });

  test('the largest offset is an empty last page', async () => {
    const page = await server.owner.call('list_projects', { offset: Number.MAX_SAFE_INTEGER });
    expect(page).toMatchObject({ projects: [], truncated: false, nextOffset: null });
  });

  test('null counts as absent, at any depth, and "" clears a setting', async () => {
    const all = await server.owner.call('list_projects');
    expect(await server.owner.call('list_projects', null)).toEqual(all);
    expect(await server.owner.call('list_projects', { query: null, offset: null })).toEqual(all);

    const app = await server.owner.project('Nulls');
    const change = { path: 'notes.md', content: 'a', find: null, replace: null, move_to: null, delete: null };
    expect((await app.call('change_files', { changes: [change], base_version: null })).version).toBe(2);

    const update = async (settings) => (await app.call('update_project', settings)).project;
    await update({ knowledge: 'Green' });
    expect(await update({ name: null, knowledge: null })).toMatchObject({ name: 'Nulls', knowledge: 'Green' });
    expect((await update({ knowledge: '' })).knowledge).toBe('');
  });
});

test.each([
  ['letters', 'a'],
  ['quotes', '"'],
  ['control characters', '\u0001'],
  ['emoji', '🙂'],
])('a long text of %s comes whole, in pages under 40,000 characters', async (_, character) => {
  const app = await server.owner.project();
  const whole = character.repeat(50_000);
  await app.write({ 'long.txt': whole });
  let read = '';
  for (let offset = 0; offset !== null; ) {
    const result = await server.owner.tool('read_file', { project_id: app.id, path: 'long.txt', offset });
    expect(result.content[0].text.length).toBeLessThanOrEqual(40_000);
    read += result.structuredContent.content;
    offset = result.structuredContent.nextOffset;
  }
  expect(read).toBe(whole);
});
