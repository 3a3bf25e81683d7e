import { readFileSync, statSync } from 'node:fs';
import { isIP } from 'node:net';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { parseEnvFile } from './env-files.ts';
import { limits, megabyte } from './limits.ts';
import { type ModelSettings, modelProviders } from './model-settings.ts';
import { Refusal } from './refusal.ts';

export type Environment = Record<string, string | undefined>;

export interface Settings {
  host: string;
  port: number;
  url?: string;
  appsUrl?: string;
  dataDir: string;
  databaseUrl?: string;
  secret?: string;
  model?: ModelSettings;
  editWaitSeconds: number;
  editsAtOnce: number;
  /** How long a stopping node goes on answering after it has said that it is not ready. */
  drainSeconds: number;
  rateLimit: number;
  /** How many proxies in front each append their caller to `X-Forwarded-For`. */
  proxies: number;
  /** The most that one account may have. 0 is no limit. */
  quotas: { projects: number; storageBytes: number; streams: number };
  allowedOrigins: string[];
  mcpRevisions: 'documented' | 'all';
  signup: 'invite' | 'open';
  /** A browser's path or command, or `off`. Without it, one is looked for on the machine. */
  browser?: string;
  /** Where custom domains' records are looked up. Without it, the machine's own servers are asked. */
  dnsServers?: string[] | 'off';
  log: 'problems' | 'requests';
  /** Without it, no metrics are kept. */
  metricsToken?: string;
  packageCacheMegabytes: number;
  /** Whether apps' packages are fetched with the credentials in npm's configuration. */
  npmCredentials: boolean;
}

/** Returns the value, or undefined for text that is not one. */
type Parse<T> = (text: string) => T | undefined;

const hostName: Parse<string> = (text) => (isIP(text) || /^[\w.-]+$/.test(text) ? text : undefined);

/** No shell has expanded a `~` that comes from a `.env` file. */
const folderPath: Parse<string> = (text) => resolve(text.replace(/^~(?=$|[\\/])/, homedir));

const list = (text: string) => text.split(',').flatMap((entry) => entry.trim() || []);

const numberUpTo =
  (most: number, form = /^\d+$/): Parse<number> =>
  (text) =>
    form.test(text) && Number(text) <= most ? Number(text) : undefined;

const oneOf =
  <T extends string>(choices: readonly T[]): Parse<T> =>
  (text) =>
    choices.find((choice) => choice === text.toLowerCase());

function webAddress(text: string): URL | undefined {
  const url = URL.parse(text);
  return url && /^https?:$/.test(url.protocol) && !url.username && !url.password ? url : undefined;
}

export const modelAddress: Parse<string> = (text) => webAddress(text)?.href.replace(/\/+$/, '');

export const modelKey: Parse<string> = (text) => (/^[ -~]+$/.test(text) ? text : undefined);

const origin: Parse<string> = (text) => {
  const url = webAddress(text);
  return url && url.href === `${url.origin}/` && !text.includes('*') ? url.origin : undefined;
};

const wildcardOrigin: Parse<string> = (text) =>
  /^https?:\/\/\*\./i.test(text) ? origin(text.replace('*', 'x'))?.replace('//x.', '//*.') : undefined;

const origins: Parse<string[]> = (text) => {
  const parsed = list(text).map(origin);
  return parsed.every((entry) => entry !== undefined) ? parsed : undefined;
};

function isDnsServer(text: string): boolean {
  const [, address = text, port = '53'] = /^\[(.+)\]:(\d+)$/.exec(text) ?? /^([\d.]+):(\d+)$/.exec(text) ?? [];
  return isIP(address) > 0 && Number(port) > 0 && Number(port) <= 65_535;
}

const dnsServers: Parse<string[] | 'off'> = (text) =>
  list(text).length > 0 && list(text).every(isDnsServer) ? list(text) : oneOf(['off'] as const)(text);

/** The shell's variables over those of the `.env` file in `folder`. */
export function loadEnvironment(folder: string): Environment {
  const file = join(folder, '.env');
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return process.env;
  const text = readText(file).replace(/\r\n?/g, '\n');
  // Another encoding in a comment, or in another program's line, does no harm.
  if (/\0|^[^#\n]*SETHERION_[^#\n]*\uFFFD/m.test(text)) {
    throw new Refusal('invalid_input', `${file} is not UTF-8 text: save it as UTF-8.`);
  }
  return { ...parseEnvFile(text), ...process.env };
}

function readText(file: string): string {
  try {
    return new TextDecoder().decode(readFileSync(file));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new Refusal('unavailable', `${file} cannot be read (${code}): give this user the right to read it.`);
  }
}

export function readSettings(environment: Environment): Settings {
  function read<T>(name: string, parse: Parse<T>, expected = 'text'): T | undefined {
    const text = environment[`SETHERION_${name}`]?.trim();
    if (!text) return undefined;
    const value = parse(text);
    // The value is not repeated, since several settings hold secrets.
    if (value === undefined) throw new Refusal('invalid_input', `SETHERION_${name} must be ${expected}.`);
    return value;
  }

  const readQuota = (name: string, usual: number) =>
    read(name, numberUpTo(1e9), 'a whole number, or 0 for no limit') ?? usual;

  function readModel(): ModelSettings | undefined {
    const provider =
      read('MODEL_PROVIDER', oneOf(modelProviders), `one of ${modelProviders.join(', ')}`) ?? 'openai-compatible';
    const url = read('MODEL_URL', modelAddress, 'an address such as http://localhost:11434/v1');
    const key = read('MODEL_KEY', modelKey, 'one line of plain ASCII');
    const models = read('MODEL', list);
    if (!models?.length) return undefined;
    if (provider === 'openai-compatible' && !url) {
      throw new Refusal(
        'invalid_input',
        "SETHERION_MODEL needs SETHERION_MODEL_URL (your model server's address), or SETHERION_MODEL_PROVIDER set to anthropic, openai or google.",
      );
    }
    if (!url && !key)
      throw new Refusal('invalid_input', `SETHERION_MODEL_KEY must be set to your ${provider} API key.`);
    return { provider, models, key, url };
  }

  return {
    host: read('HOST', hostName, 'a host name or number alone, such as 127.0.0.1 or 0.0.0.0') ?? '127.0.0.1',
    port: read('PORT', numberUpTo(65_535), 'a port number up to 65535') ?? 4600,
    url: read('URL', origin, 'an address with no path, such as https://setherion.example.com'),
    appsUrl: read('APPS_URL', wildcardOrigin, 'a wildcard address such as https://*.apps.example.com'),
    dataDir: read('DATA_DIR', folderPath) ?? envPaths('setherion', { suffix: '' }).data,
    databaseUrl: read(
      'DATABASE_URL',
      (text) => (/^postgres(ql)?:\/\//.test(text) ? text : undefined),
      'an address such as postgres://user:password@host/database',
    ),
    secret: read('SECRET', (text) => (text.length >= 16 ? text : undefined), 'at least 16 random characters'),
    model: readModel(),
    editWaitSeconds: read('EDIT_WAIT_SECONDS', numberUpTo(3600, /^\d+(\.\d+)?$/), 'seconds, from 0 to 3600') ?? 225,
    rateLimit:
      read('RATE_LIMIT', numberUpTo(1e9), 'a whole number of requests a minute, or 0 for no limit') ??
      limits.account.requestsAMinute,
    proxies: read('PROXIES', numberUpTo(10), 'the number of proxies in front of the server, from 0 to 10') ?? 0,
    quotas: {
      projects: readQuota('ACCOUNT_PROJECTS', limits.account.projects),
      storageBytes: readQuota('ACCOUNT_STORAGE_MB', limits.account.storageBytes / megabyte) * megabyte,
      streams: readQuota('ACCOUNT_STREAMS', limits.account.streams),
    },
    editsAtOnce: read('EDITS_AT_ONCE', numberUpTo(1000, /^[1-9]\d*$/), 'a whole number from 1 to 1000') ?? 16,
    drainSeconds: read('DRAIN_SECONDS', numberUpTo(300), 'whole seconds, from 0 to 300') ?? 0,
    mcpRevisions: read('MCP_REVISIONS', oneOf(['documented', 'all'] as const), 'documented or all') ?? 'documented',
    signup: read('SIGNUP', oneOf(['invite', 'open'] as const), 'invite or open') ?? 'invite',
    browser: read('BROWSER', (text) => text),
    dnsServers: read('DNS_SERVERS', dnsServers, 'numeric addresses such as 192.0.2.1 or 192.0.2.1:5353, or off'),
    log: read('LOG', oneOf(['problems', 'requests'] as const), 'problems or requests') ?? 'problems',
    metricsToken: read(
      'METRICS_TOKEN',
      (text) => /^[!-~]{16,}$/.exec(text)?.[0],
      'at least 16 random ASCII characters, with no spaces',
    ),
    packageCacheMegabytes: read('PACKAGE_CACHE_MB', numberUpTo(1e9), 'a whole number of megabytes') ?? 2048,
    npmCredentials: read('NPM_CREDENTIALS', oneOf(['on', 'off'] as const), 'on or off') === 'on',
    allowedOrigins: read('ALLOWED_ORIGINS', origins, 'origins such as https://example.com, with commas between') ?? [],
  };
}
