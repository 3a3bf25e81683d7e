import { operations } from '../src/operations/catalogue.ts';
import { accountAt } from '../test/support/account.js';
import { within } from './waiting.ts';

export type Door = 'MCP' | 'REST';

/** Without a value, a write may or may not have happened. */
export type Answer<Value> = { value: Value; cause?: undefined } | { value?: undefined; cause: string };

export const patienceSeconds = 20;

export type Caller = ReturnType<typeof createCaller>;

/** A sentence's cause, less what differs from call to call, so that causes can be counted. */
export const causeIn = (sentence: string) =>
  sentence.replace(/:\s.*/s, '').replace(/[\da-f-]{36}|\d+\.\d+\.\d+\.\d+:\d+/g, '…');

/** Calls operations by name, through either door, with one account's key. */
export function createCaller(address: { url: string; port: number }, key: string) {
  const account = accountAt(address, key);

  function send(door: Door, name: string, { ...args }: Record<string, unknown>, headers: object) {
    if (door === 'MCP') {
      return account.mcp({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: args } }, headers);
    }
    const { method, path: route = '' } = operations.find((operation) => operation.name === name) ?? {};
    const path = route.replace(/\{(\w+)\}/g, (_, part: string) => {
      const value = String(args[part]);
      delete args[part];
      return value;
    });
    if (method !== 'GET') return account.rest(method, path, args, headers);
    return account.rest(method, `${path}?${new URLSearchParams(args as Record<string, string>)}`, undefined, headers);
  }

  async function attempt<Value>(
    door: Door,
    name: string,
    args: Record<string, unknown>,
    { headers = {}, seconds = patienceSeconds } = {},
  ): Promise<Answer<Value>> {
    try {
      const response = await within<Awaited<ReturnType<typeof send>>>(seconds, send(door, name, args, headers));
      if (!response.headers['content-type']?.includes('json')) return { cause: `HTTP ${response.status} from nginx` };
      const { json } = response;
      const value = door === 'MCP' ? json.result?.structuredContent : response.status < 300 && json;
      return value ? { value } : { cause: causeIn(json.result?.content[0].text ?? json.error.message ?? json.error) };
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      return { cause: code ?? message };
    }
  }

  /** For when there are no faults: anything but a success throws. */
  async function call<Value>(name: string, args: Record<string, unknown>): Promise<Value> {
    const { value, cause } = await attempt<Value>('REST', name, args, { seconds: 180 });
    if (cause !== undefined) throw new Error(`${name} failed while there was no fault: ${cause}`);
    return value;
  }

  /** Every page's entries under `field`. */
  async function list<Entry>(name: string, field: string, args: object): Promise<Entry[]> {
    const entries: Entry[] = [];
    for (let offset: number | null = 0; offset !== null; ) {
      const page: Record<string, Entry[]> & { nextOffset: number | null } = await call(name, { ...args, offset });
      entries.push(...(page[field] ?? []));
      offset = page.nextOffset;
    }
    return entries;
  }

  return { attempt, call, list };
}
