import { join } from 'node:path';
import { Config, configDefinitions, type NpmOptions } from './libraries.ts';

const isRegistry = (key: string) => /^(@.+:)?registry$/.test(key);
const isConnection = (key: string) => /^(ca|proxy|httpsProxy|noProxy|strictSSL|localAddress)$/.test(key);
const isCredential = (key: string) => /^(\/\/|(cert|key)$)/.test(key);

function withoutLogin(address: unknown): string {
  return Object.assign(new URL(String(address)), { username: '', password: '' }).href;
}

/** How to reach the registry, by npm's user and global files and its variables. `scratch` stands for the project. */
export async function readNpmOptions(scratch: string, withCredentials: boolean): Promise<NpmOptions> {
  const config = new Config({
    ...configDefinitions,
    npmPath: scratch,
    cwd: scratch,
    argv: [],
    env: { ...process.env },
  });
  await config.load();
  const options: NpmOptions = {
    cache: join(scratch, 'downloads'),
    packumentCache: new Map(),
    ignoreScripts: true,
    retry: { retries: 2, minTimeout: 200, maxTimeout: 1000 },
    timeout: 60_000,
  };
  for (const [key, value] of Object.entries(config.flat)) {
    if (isRegistry(key)) options[key] = withCredentials ? value : withoutLogin(value);
    else if (isConnection(key) || (withCredentials && isCredential(key))) options[key] = value;
  }
  return options;
}
