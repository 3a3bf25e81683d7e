import { z } from 'zod';
import { isObject, parseJson } from '../core/json.ts';
import { limits } from '../core/limits.ts';
import { Refusal } from '../core/refusal.ts';
import { countCharacters, quote } from '../core/text.ts';

/** An object in which `null` counts as absent. An unknown name is refused, since a typo would otherwise go unnoticed. */
export function fields<Shape extends z.ZodRawShape>(shape: Shape) {
  const withoutNulls = (value: unknown) =>
    isObject(value) && Object.values(value).includes(null)
      ? Object.fromEntries(Object.entries(value).filter(([, entry]) => entry !== null))
      : value;
  const object = z.strictObject(shape);
  // Typed, so that the studio knows what it may send.
  return z.preprocess((value: z.input<typeof object>) => withoutNulls(value), object);
}

/** Half of a surrogate pair cannot be stored as UTF-8, and would come back changed. */
export const anyText = () =>
  z.string().refine((text) => text.isWellFormed(), 'has half of a character: send whole ones');

/** Postgres cannot store NUL, and no person types it. */
export const text = (most: number) =>
  anyText()
    .refine((value) => !value.includes('\0'), 'has a NUL character: remove it')
    .refine(
      (value) => value.length <= most || (value.length <= most * 2 && countCharacters(value) <= most),
      `is over ${most.toLocaleString('en')} characters: shorten it`,
    )
    .meta({ maxLength: most });

export const filledText = (most: number) =>
  text(most)
    .refine((value) => value.trim() !== '', 'is empty: give it some text')
    .meta({ minLength: 1, maxLength: most });

/** Query strings carry only text, and so do some assistants. */
const fromText = (value: unknown) =>
  typeof value === 'string' && /^\s*\d+(\.\d+)?\s*$/.test(value) ? Number(value) : value;

/** Leaves a missing value to the common wording. */
const unlessMissing = (error: string) => ({
  error: ({ input }: { input: unknown }) => (input === undefined ? undefined : error),
});

export const wholeNumber = (least: number) =>
  z.preprocess(fromText, z.int(unlessMissing(`must be a whole number, ${least} or more`)).min(least));

export const seconds = () =>
  z.preprocess(fromText, z.number(unlessMissing('must be a number of seconds, 0 or more')).min(0));

/** A model may leave the quotes off what it types into a number field or a checkbox. */
export const typedText = (most: number) =>
  z.preprocess(
    (value) => (typeof value === 'number' || typeof value === 'boolean' ? String(value) : value),
    text(most),
  );

export const flag = () =>
  z.preprocess((value) => (value === 'true' ? true : value === 'false' ? false : value), z.boolean());

export const projectId = z.string().describe('From list_projects or create_project.');
export const keyName = filledText(limits.nameCharacters);
export const version = wholeNumber(1).optional().describe('Defaults to the newest.');
export const offset = wholeNumber(0).default(0).describe('The nextOffset of the page before.');

const kinds: Record<string, string> = {
  string: 'text',
  boolean: 'true or false',
  array: 'a list',
  object: 'a JSON object',
};

/** Completes a sentence that starts with the argument's name, for schemas that bring no wording of their own. */
const wording: z.core.$ZodErrorMap = (issue) => {
  if (issue.input === undefined) return 'is missing: add it';
  if (issue.code === 'invalid_type') return `must be ${kinds[issue.expected] ?? issue.expected}`;
  if (issue.code === 'invalid_value') return `must be one of ${issue.values.join(', ')}`;
  if (issue.code === 'too_small') return 'is empty: add at least one entry';
  return undefined;
};

/** Some assistants and local models send a list as JSON text. What does not parse is left to be refused as text. */
function withListsRead(args: Record<string, unknown>, shape: z.ZodRawShape): Record<string, unknown> {
  let read = args;
  for (const [name, schema] of Object.entries(shape)) {
    const value = args[name];
    if (typeof value !== 'string' || !/^\s*\[/.test(value) || !value.isWellFormed()) continue;
    if (z.toJSONSchema(schema, { io: 'input' }).type !== 'array') continue;
    try {
      read = { ...read, [name]: parseJson(Buffer.from(value)) };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  }
  return read;
}

/** Zod reads every entry before it counts them, and one request can hold millions. */
function refuseLongLists(args: Record<string, unknown>, shape: z.ZodRawShape): void {
  for (const [name, schema] of Object.entries(shape)) {
    const value = args[name];
    if (!Array.isArray(value)) continue;
    const { maxItems = Infinity } = z.toJSONSchema(schema, { io: 'input' });
    if (value.length <= maxItems) continue;
    const sentence = `The argument ${name} has more than ${maxItems} entries: send them in several calls.`;
    throw new Refusal('invalid_input', sentence);
  }
}

export function parseArguments<T>(schema: z.ZodType<T>, given: unknown, shape: z.ZodRawShape): T {
  const args = isObject(given) ? withListsRead(given, shape) : given;
  if (isObject(args)) refuseLongLists(args, shape);
  const parsed = schema.safeParse(args, { error: wording });
  if (parsed.success) return parsed.data;

  // A misspelt name also shows as a missing one, and is the better clue.
  const { issues } = parsed.error;
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? (issues[0] as z.core.$ZodIssue);
  const place = z.core.toDotPath(issue.path);
  if (issue.code !== 'unrecognized_keys') {
    throw new Refusal('invalid_input', `${place ? `The argument ${place}` : 'The arguments'} ${issue.message}.`);
  }
  const name = quote(issue.keys[0] ?? '');
  throw new Refusal(
    'invalid_input',
    place
      ? `The argument ${place} has an unknown field ${name}: remove it or correct its spelling.`
      : `There is no argument ${name}: this takes ${Object.keys(shape).join(', ') || 'none'}.`,
  );
}
