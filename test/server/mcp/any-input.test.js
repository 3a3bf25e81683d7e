import * as fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { operations } from '../../../src/operations/catalogue.ts';
import { inputSchemaOf } from '../../../src/operations/operation.ts';
import { useSetherion } from '../../support/server.js';
import { rpc, toolCall } from './messages.js';

const server = useSetherion({ model: true });
beforeAll(() => server.model.answer({ text: 'Nothing needs to change.' }));

const seed = 20_250_618;
const awkwardText = fc.constantFrom('', ' ', '\0', '\ud800', '__proto__', '%', '../a', 'latest', 'src/App.tsx', '1');
const text = fc.oneof(awkwardText, fc.string(), fc.string({ unit: 'binary' }));
const number = fc.oneof(fc.nat(3), fc.constantFrom(-1, 0.5, 2 ** 31, Number.MAX_SAFE_INTEGER, 1e300));
const anyJson = fc.oneof(fc.jsonValue({ maxDepth: 3 }), text, number);
const mostly = (usual, rare) => fc.oneof({ arbitrary: usual, weight: 9 }, { arbitrary: rare, weight: 1 });

/** Mostly of the right shape, since pure noise never gets past the first check. */
function valuesLike(schema, projectId) {
  const { type, items, properties = {}, required = [] } = schema;
  const fields = Object.entries(properties).map(([name, property]) => [
    name,
    name.endsWith('project_id') ? mostly(fc.constant(projectId), anyJson) : valuesLike(property),
  ]);
  const usual = {
    object: () => fc.record(Object.fromEntries(fields), { requiredKeys: required }),
    array: () => fc.array(valuesLike(items), { maxLength: 2 }),
    string: () => (schema.enum ? fc.constantFrom(...schema.enum) : text),
    boolean: fc.boolean,
  }[type];
  return mostly(usual?.() ?? number, anyJson);
}

function expectPlannedFor(response) {
  expect(response.status).toBeLessThan(500);
  expect(response.text).not.toMatch(/error of its own|-32603|\.[jt]s:\d+:\d+/);
}

test('any JSON as a message gets a JSON-RPC answer', async () => {
  const methods = fc.constantFrom('initialize', 'ping', 'tools/list', 'tools/call', 'server/discover');
  const params = fc.record({ name: anyJson, arguments: anyJson, _meta: anyJson, protocolVersion: anyJson });
  const nearMessage = fc.record(
    {
      jsonrpc: mostly(fc.constant('2.0'), anyJson),
      id: anyJson,
      method: mostly(methods, anyJson),
      params: fc.oneof(params, anyJson),
      result: anyJson,
      error: anyJson,
    },
    { requiredKeys: ['jsonrpc'] },
  );
  const property = fc.asyncProperty(fc.oneof(anyJson, nearMessage, nearMessage), async (message) => {
    const response = await server.owner.mcp(JSON.stringify(message));
    expectPlannedFor(response);
    if (response.status === 202) return;
    expect(Object.keys(response.json).join()).toMatch(/^jsonrpc,id,(result|error)$/);
  });
  await fc.assert(property, { seed, numRuns: 400 });
});

test('JSON nested 100,000 deep does no harm', async () => {
  const deep = '['.repeat(100_000) + ']'.repeat(100_000);
  for (const message of ['DEEP', rpc('ping', {}, 'DEEP'), toolCall('DEEP'), toolCall('get_guide', { topic: 'DEEP' })]) {
    expectPlannedFor(await server.owner.mcp(JSON.stringify(message).replace('"DEEP"', deep)));
  }
});

test.each(operations.filter(({ tool }) => tool))('$name answers any arguments', async ({ name, tool }) => {
  const project = await server.owner.project();
  const property = fc.asyncProperty(valuesLike(inputSchemaOf(tool.input), project.id), async (args) => {
    const response = await server.owner.mcp(toolCall(name, args));
    expectPlannedFor(response);
    const { isError, content, structuredContent } = response.json.result;
    if (isError) expect([content.length, structuredContent]).toEqual([1, undefined]);
    else expect(JSON.parse(content[0].text)).toEqual(structuredContent);
  });
  await fc.assert(property, { seed, numRuns: 40 });
});
