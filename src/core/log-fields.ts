import { isId } from './ids.ts';

const hidden = '[hidden]';

/** Takes out of a library's sentence whatever could let its reader in. */
export function withoutSecrets(text: string): string {
  return text
    .slice(0, 4000)
    .replace(/(:\/\/)[^\s/]*@/g, `$1${hidden}@`)
    .replace(/(?<=\/[^\s/]*)[?#]\S+/g, hidden)
    .replace(/(\bbearer\s+|\/api\/links\/)\S+/gi, `$1${hidden}`)
    .replace(/\b(st[hor]_|sk-|preview--|ver--)[\w-]+/g, hidden)
    .replace(/[\w-]{32,}/g, (word) => (isId(word) ? word : hidden));
}

/** Parsers and databases quote the input that they choke on. A name, such as a table's, may stay. */
const withoutQuotations = (message: string) =>
  /^[^"]*("\w{1,63}"[^"]*)*$/.test(message) ? message : message.replace(/".*"|".*/s, hidden);

/** An error's other fields are left out: a model's holds the prompt, and a database's the row. */
function describeError(error: Error, depth = 0): object {
  const { code } = error as NodeJS.ErrnoException;
  const frames = error.stack?.replace(error.message, '').match(/(?<=^ +at ).+/gm) ?? [];
  return {
    type: error.name,
    code: typeof code === 'string' ? withoutSecrets(code) : undefined,
    message: withoutSecrets(withoutQuotations(error.message)),
    stack: frames.map(withoutSecrets),
    cause: error.cause instanceof Error && depth < 3 ? describeError(error.cause, depth + 1) : undefined,
  };
}

function safeValue(value: unknown): unknown {
  if (value instanceof Error) return describeError(value);
  if (typeof value === 'string') return withoutSecrets(value);
  return typeof value === 'object' && value !== null ? hidden : value;
}

export const safeFields = (fields: object) =>
  Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, safeValue(value)]));

/** One of the log's lines of JSON, for a person at a terminal. */
export function readableLine(json: string): string {
  const { time, level, msg, err, ...fields } = JSON.parse(json);
  const pairs = Object.entries(fields).map(([name, value]) => `${name}=${value}`);
  const lines = [[new Date(time).toTimeString().slice(0, 8), level, msg, ...pairs].join(' ')];
  for (let error = err; error; error = error.cause) {
    lines.push(error.type ? `  ${error.type}: ${error.message}` : `  ${error}`);
    for (const frame of error.stack ?? []) lines.push(`    at ${frame}`);
  }
  return `${lines.map((line) => line.replace(/\p{Cc}/gu, ' ')).join('\n')}\n`;
}
