import type { Caller } from '../accounts/caller.ts';
import { quote } from '../core/text.ts';
import { asRefusal } from '../core/unexpected.ts';
import { operations } from '../operations/catalogue.ts';
import { type Entrance, inputSchemaOf, picture, type Result } from '../operations/operation.ts';
import { errorCodes, RpcError } from './json-rpc.ts';
import type { Dialect } from './revisions.ts';

const offered = operations.flatMap(({ tool, ...operation }) => (tool ? [{ ...operation, tool }] : []));
const byName = new Map<unknown, Entrance>(offered.map(({ name, tool }) => [name, tool]));

function describe(listed: typeof offered): string {
  return JSON.stringify({
    tools: listed.map(({ name, title, description, hints, tool }) => ({
      name,
      title,
      description,
      inputSchema: inputSchemaOf(tool.input),
      annotations: {
        title,
        readOnlyHint: hints.readOnly,
        destructiveHint: hints.destructive,
        idempotentHint: hints.idempotent,
        openWorldHint: hints.openWorld,
      },
    })),
  });
}

/** Kept as bytes, since encoding so long a text would be much of each answer's cost. */
const lists = { full: new Map<Dialect, Buffer>(), readOnly: new Map<Dialect, Buffer>() };

export function listTools({ readOnly }: Caller, dialect: Dialect): Buffer {
  const known = readOnly ? lists.readOnly : lists.full;
  const list =
    known.get(dialect) ??
    Buffer.from(dialect.listResult(describe(offered.filter(({ hints }) => hints.readOnly || !readOnly))));
  known.set(dialect, list);
  return list;
}

export function findTool(name: unknown): Entrance {
  const tool = byName.get(name);
  if (tool) return tool;
  const cause = typeof name === 'string' ? `There is no tool ${quote(name)}` : 'params.name is missing';
  throw new RpcError(errorCodes.invalidParams, `${cause}: tools/list gives the names.`);
}

/** An endpoint's answer in both forms that clients read, or its sentence alone if it refused. */
export async function toolResult(call: () => Promise<Result>): Promise<string> {
  const result: Result = await call().catch((error) => ({ ok: false, error: asRefusal(error).message }));
  if (!result.ok) return JSON.stringify({ content: [{ type: 'text', text: result.error }], isError: true });
  const json = JSON.stringify(result);
  const content: object[] = [{ type: 'text', text: json }];
  const image = result[picture];
  if (image) content.push({ type: 'image', data: Buffer.from(image).toString('base64'), mimeType: 'image/jpeg' });
  return `{"content":${JSON.stringify(content)},"structuredContent":${json},"isError":false}`;
}
