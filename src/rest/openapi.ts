import { z } from 'zod';
import { sessionCookie } from '../accounts/cookie.ts';
import type { Addresses } from '../core/addresses.ts';
import { productVersion } from '../core/package-root.ts';
import { refusalStatus } from '../core/refusal.ts';
import { operations } from '../operations/catalogue.ts';
import { inputSchemaOf, jsonSchemaOf, type Operation } from '../operations/operation.ts';
import { otherEntries } from './other-entries.ts';

export const takesBody = ({ method, takesFile }: Operation) => !takesFile && (method === 'POST' || method === 'PATCH');

const json = (schema: object) => ({ content: { 'application/json': { schema } } });

const refusal = z.object({
  ok: z.literal(false),
  code: z.enum(Object.keys(refusalStatus)),
  error: z.string().describe('The cause and the next step.'),
  runId: z.string().optional().describe('The edit that is in the way.'),
  retryAfterSeconds: z.int().optional(),
});

const idempotencyKey = {
  name: 'Idempotency-Key',
  in: 'header',
  description: 'A repeat with the same key gets the same edit.',
  schema: { type: 'string', maxLength: 255 },
};

function whoMayCall({ only, hints }: Operation): string {
  if (only) return `It needs ${only === 'owner' ? "the owner's" : 'a'} session, and refuses API keys.`;
  return hints.readOnly ? 'A read-only key may call it.' : 'It refuses read-only keys.';
}

function describe(operation: Operation) {
  const { properties = {}, required = [] } = inputSchemaOf(operation.endpoint.input);
  const inPath = (name: string) => operation.path.includes(`{${name}}`);
  const inBody = (name: string) => takesBody(operation) && !inPath(name);
  const parameters = Object.entries(properties)
    .filter(([name]) => !inBody(name))
    .map(([name, schema]) => ({
      name,
      in: inPath(name) ? 'path' : 'query',
      required: inPath(name) || required.includes(name),
      schema,
    }));
  const body = Object.fromEntries(Object.entries(operation.endpoint.input).filter(([name]) => inBody(name)));
  const jsonBody =
    Object.keys(body).length > 0 ? { required: required.some(inBody), ...json(inputSchemaOf(body)) } : undefined;
  const result = json(jsonSchemaOf(z.object({ ok: z.literal(true), ...operation.output })));

  return {
    operationId: operation.name,
    summary: operation.title,
    description: `${operation.description} ${whoMayCall(operation)}`,
    security: operation.only && [{ session: operation.only === 'owner' ? ['owner'] : [] }],
    parameters: operation.name === 'edit_project' ? [...parameters, idempotencyKey] : parameters,
    requestBody: operation.takesFile ? { required: true, content: { [operation.takesFile]: {} } } : jsonBody,
    responses: {
      200: { description: operation.answersWithRun ? 'The edit is done.' : 'Done.', ...result },
      202: operation.answersWithRun && { description: 'The edit is still running.', ...result },
      default: { description: 'Refused. Nothing has changed.', ...json({ $ref: '#/components/schemas/Refusal' }) },
    },
  };
}

export function openApiDocument(addresses: Addresses) {
  const paths: Record<string, Record<string, object>> = {};
  for (const operation of operations) {
    paths[operation.path] = { ...paths[operation.path], [operation.method.toLowerCase()]: describe(operation) };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Setherion', version: productVersion, license: { name: 'MIT', identifier: 'MIT' } },
    servers: [{ url: `${addresses.url}/api/v1` }],
    security: [{ apiKey: [] }, { session: [] }],
    paths: { ...paths, ...otherEntries },
    components: {
      schemas: { Refusal: jsonSchemaOf(refusal) },
      securitySchemes: {
        apiKey: { type: 'http', scheme: 'bearer', description: 'An API key, which starts sth_.' },
        uploadLink: { type: 'http', scheme: 'bearer', description: 'What follows the # in an uploadUrl.' },
        session: {
          type: 'apiKey',
          in: 'cookie',
          name: sessionCookie(addresses).name,
          description: "The studio's cookie, which counts from the studio's own origin only.",
        },
      },
    },
  };
}
