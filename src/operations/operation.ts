import type { IncomingMessage } from 'node:http';
import { z } from 'zod';
import type { Caller } from '../accounts/caller.ts';
import { findOwner } from '../accounts/people.ts';
import type { SignIn } from '../accounts/sign-in.ts';
import type { Checker } from '../check/types.ts';
import type { Links } from '../core/links.ts';
import type { CountStream } from '../core/places.ts';
import { Refusal } from '../core/refusal.ts';
import type { ModelDeps } from '../edits/model-choice.ts';
import type { Runner } from '../edits/runner.ts';
import type { ReadTxt } from '../hosting/domains/dns.ts';
import type { ProjectDeps } from '../projects/deps.ts';
import type { Draft } from '../projects/draft.ts';
import { fields, parseArguments } from './arguments.ts';
import { observed, recorded } from './recording.ts';

export interface Services extends ProjectDeps, ModelDeps {
  checker: Checker;
  links: Links;
  readTxt: ReadTxt;
  runner: Runner;
  signIn: SignIn;
  countStream: CountStream;
  editWaitSeconds: number;
  /** True from the moment that this node is told to stop. */
  draining: boolean;
}

export interface Context extends Services {
  caller: Caller;
  door: 'mcp' | 'rest' | 'agent';
  /** Aborts when the caller goes away. */
  signal(): AbortSignal;
  idempotencyKey?: string;
  /** The request's body, for an operation that takes a file. It is not read until it is asked for. */
  upload?: IncomingMessage;
  /** Present when the caller is the editing model. */
  draft?: Draft;
}

export type Method = 'GET' | 'POST' | 'PATCH' | 'DELETE';

type Shape = z.ZodRawShape;
type Values<S extends Shape> = z.output<z.ZodObject<S>>;

interface Declaration<Name extends string, Input extends Shape, Output extends Shape> {
  name: Name;
  title: string;
  /** Says what it does, for a model choosing among tools. It does not give orders. */
  description: string;
  route: `${Method} /${string}`;
  /** Every GET is read-only and idempotent. Any other hint that is left out is false. */
  hints?: { readOnly?: true; destructive?: true; idempotent?: true; openWorld?: true };
  input: Input;
  /** The fields of a result beside `ok`. */
  output: Output;
  /** `false` keeps an operation to REST. Otherwise: arguments that the tool names differently, or leaves out. */
  tool?: false | { rename?: Record<string, keyof Input>; omit?: (keyof Input)[] };
  /** Keeps an operation to a person who is signed in, or to the owner signed in, so that a key cannot make more ways in. */
  only?: 'session' | 'owner';
  /** It answers with a run, which may still be going or may have failed. */
  answersWithRun?: true;
  /** The request's body is a file of this type, so the arguments are in the query. */
  takesFile?: 'application/zip' | 'text/csv';
  run(input: Values<Input>, context: Context): Promise<Values<Output>>;
  /** Takes the place of `run` for the editing model, whose writes go to its draft. */
  runOnDraft?(input: Values<Input>, draft: Draft): Promise<object>;
}

/** A result's key for a JPEG that follows it over MCP. JSON leaves symbols out. */
export const picture = Symbol('picture');

export interface Result {
  [picture]?: Uint8Array;
  ok: boolean;
  error?: string;
  [field: string]: unknown;
}

/** An operation as one kind of caller sees it. */
export interface Entrance {
  input: Shape;
  call(args: unknown, context: Context): Promise<Result>;
}

export interface Operation
  extends Pick<
    Declaration<string, Shape, Shape>,
    'name' | 'title' | 'description' | 'only' | 'answersWithRun' | 'takesFile'
  > {
  method: Method;
  path: string;
  hints: { readOnly: boolean; destructive: boolean; idempotent: boolean; openWorld: boolean };
  output: Shape;
  endpoint: Entrance;
  tool?: Entrance;
}

/** Exists for the compiler only, so that the studio's calls are typed by the declarations. */
interface Typed<Name extends string, Input extends Shape, Output extends Shape> {
  types?: { name: Name; input: z.input<z.ZodObject<Input>>; output: Values<Output> };
}

const readOnlyRefusal = (name: string) =>
  new Refusal(
    'forbidden',
    `This credential is read-only, and ${name} makes changes: use a key, or connect again, with full access.`,
  );

async function requireSession(only: 'session' | 'owner', { caller, store, addresses }: Context): Promise<void> {
  if (caller.credential !== 'session') {
    throw new Refusal(
      'forbidden',
      `An API key cannot manage keys, assistants, people or the model: sign in at ${addresses.url}.`,
    );
  }
  if (only === 'owner' && (await findOwner(store.db)).id !== caller.userId) {
    throw new Refusal(
      'forbidden',
      'Only the owner of this installation manages people and the model: ask them to do it.',
    );
  }
}

/** One declaration gives the REST endpoint, the MCP tool and the OpenAPI entry, all calling the same `run`. */
export function defineOperation<Name extends string, Input extends Shape, Output extends Shape>(
  declaration: Declaration<Name, Input, Output>,
): Operation & Typed<Name, Input, Output> {
  const { route, hints, input, tool, run, runOnDraft, ...described } = declaration;
  const [method, path] = route.split(' ') as [Method, string];
  const readOnly = method === 'GET' || hints?.readOnly === true;

  function entrance({ rename = {}, omit = [] }: Exclude<typeof tool, false | undefined> = {}): Entrance {
    const outerName = (name: string) => Object.keys(rename).find((outer) => rename[outer] === name) ?? name;
    const shape = Object.fromEntries(
      Object.entries(input).flatMap(([name, schema]) => (omit.includes(name) ? [] : [[outerName(name), schema]])),
    );
    const schema = fields(shape);
    return {
      input: shape,
      async call(args, context) {
        if (context.caller.readOnly && !readOnly) throw readOnlyRefusal(declaration.name);
        if (declaration.only) await requireSession(declaration.only, context);
        const values = parseArguments(schema, args, shape);
        for (const [outer, inner] of Object.entries(rename)) values[inner as string] = values[outer];
        const parsed = values as Values<Input>;
        const perform = async () => ({
          ...(await (context.draft && runOnDraft ? runOnDraft(parsed, context.draft) : run(parsed, context))),
        });
        return { ok: true, ...(await (readOnly ? perform() : recorded(described, values, context, perform))) };
      },
    };
  }

  return {
    ...described,
    method,
    path,
    hints: { destructive: false, idempotent: readOnly, openWorld: false, ...hints, readOnly },
    endpoint: observed(described.name, entrance()),
    tool: tool === false || declaration.only ? undefined : observed(described.name, entrance(tool)),
  };
}

/** Plain JSON Schema: several assistants reject `$schema`, `$ref` and unions. */
export function jsonSchemaOf(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  const { $schema: _, ...plain } = z.toJSONSchema(schema, {
    io: 'input',
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  return plain;
}

export const inputSchemaOf = (shape: Shape) => jsonSchemaOf(z.strictObject(shape));
