import { isAbsolute, relative } from 'node:path';
import { isObject } from '../../core/json.ts';
import { Refusal, type RefusalCode } from '../../core/refusal.ts';
import { loadEnvironment, readSettings } from '../../core/settings.ts';

/** Content hashes by path. */
export type Hashes = ReadonlyMap<string, string>;

export type Api = ReturnType<typeof connect>;

export const projectPath = (id: string) => `/projects/${encodeURIComponent(id)}`;

/** The REST API that the settings name, for a command that works on `folder`. */
export function connect(folder: string) {
  // An app's own .env may be a stranger's, and must not choose where the key is sent.
  const fromFolder = relative(folder, process.cwd());
  const insideApp = !/^\.\.([\\/]|$)/.test(fromFolder) && !isAbsolute(fromFolder);
  const { SETHERION_URL, SETHERION_PORT, SETHERION_API_KEY } = insideApp ? process.env : loadEnvironment(process.cwd());
  const settings = readSettings({ SETHERION_URL, SETHERION_PORT });
  const url = settings.url ?? `http://localhost:${settings.port}`;
  const key = SETHERION_API_KEY?.trim() ?? '';
  if (!/^[!-~]+$/.test(key)) {
    throw new Refusal(
      'unauthorized',
      'SETHERION_API_KEY must be set in the shell to an API key: "setherion key create" prints one.',
    );
  }
  // The working folder may be a stranger's too, as when the app is one folder of a repository.
  if (settings.url && !process.env.SETHERION_URL?.trim() && process.env.SETHERION_API_KEY?.trim()) {
    throw new Refusal(
      'invalid_input',
      `SETHERION_API_KEY comes from the shell, but the address ${url} from a .env file: if that is your server, set SETHERION_URL in the shell too.`,
    );
  }

  function unreachable(error: Error): never {
    const cause = error.cause as NodeJS.ErrnoException | undefined;
    const why = cause?.code ?? cause?.message ?? error.message;
    if (why === 'unexpected redirect') {
      throw new Refusal(
        'unavailable',
        `${url} redirects elsewhere: set SETHERION_URL to the final address, with its https and any www.`,
      );
    }
    throw new Refusal(
      'unavailable',
      `Setherion does not answer at ${url} (${why}): start it, or correct SETHERION_URL.`,
    );
  }

  async function resultOf<T>(response: Response): Promise<T> {
    const result: unknown = await response.json().catch(() => undefined);
    if (isObject(result) && result.ok === true) return result as T;
    if (isObject(result) && result.code === 'unauthorized') {
      throw new Refusal(
        'unauthorized',
        `${url} does not accept SETHERION_API_KEY: set it to a key from "setherion key create".`,
      );
    }
    if (isObject(result) && result.ok === false) throw new Refusal(result.code as RefusalCode, String(result.error));
    throw new Refusal(
      'unavailable',
      `${url} answered with status ${response.status}, and not as Setherion does: check SETHERION_URL and any proxy before it.`,
    );
  }

  async function call<T>(method: string, path: string, args: Record<string, unknown> = {}, body?: Blob): Promise<T> {
    const given = Object.entries(args).filter(([, value]) => value !== undefined);
    const query = new URLSearchParams(given.map(([name, value]): [string, string] => [name, String(value)]));
    const headers = { authorization: `Bearer ${key}`, ...(body && { 'content-type': 'application/zip' }) };
    // In any other mode, fetch keeps a copy of the whole body in case it has to send it again.
    const request = fetch(`${url}/api/v1${path}?${query}`, { method, headers, body, redirect: 'error' });
    return resultOf(await request.catch(unreachable));
  }

  return {
    url,
    call,

    async hashes(id: string, version?: number): Promise<{ version: number; files: Hashes }> {
      type Page = { version: number; nextOffset: number | null; files: { path: string; hash: string }[] };
      const files = new Map<string, string>();
      for (let offset = 0; ; ) {
        const page = await call<Page>('GET', `${projectPath(id)}/hashes`, { version, offset });
        for (const { path, hash } of page.files) files.set(path, hash);
        version = page.version;
        if (page.nextOffset === null) return { version, files };
        offset = page.nextOffset;
      }
    },

    export: (id: string, version: number) =>
      call<{ downloadUrl: string; message?: string }>('GET', `${projectPath(id)}/export`, { version }),

    async *download(downloadUrl: string): AsyncGenerator<Uint8Array> {
      // The server's public address may not be the one that reaches it from here.
      const response = await fetch(url + new URL(downloadUrl).pathname).catch(unreachable);
      if (!response.ok) await resultOf(response);
      try {
        yield* response.body ?? [];
      } catch {
        throw new Refusal('unavailable', `The download from ${url} was cut short: pull again.`);
      }
    },
  };
}
