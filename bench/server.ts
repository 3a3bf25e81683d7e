import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { packageRoot } from '../src/core/package-root.ts';
import { send } from './http.ts';
import { adopt, scratchFolder } from './scratch.ts';

export interface Server extends AsyncDisposable {
  pid: number;
  /** Of the MCP endpoint. */
  address: URL;
  /** A key of that account, which is made if it is new. */
  newKey(email: string): Promise<string>;
  /** The result of an MCP request, sent with the owner's key. */
  mcp<Result>(method: string, params?: object): Promise<Result>;
  /** A tool's structured content. A refusal throws. */
  tool<Result>(name: string, args: object): Promise<Result>;
}

interface ToolResult<Result> {
  isError?: boolean;
  content: { text: string }[];
  structuredContent: Result;
}

async function readBanner(output: NodeJS.ReadableStream): Promise<{ address: URL; key: string }> {
  let banner = '';
  for await (const line of createInterface(output)) {
    banner += `${line}\n`;
    const [, address, key] = /MCP address +(\S+).*API key +(\S+)/s.exec(banner) ?? [];
    if (address && key) return { address: new URL(address), key };
  }
  throw new Error('The server did not start: see its message above.');
}

interface Launch {
  source: boolean;
  settings: object;
}

/** The command on that data folder, with none of the user's settings, so it cannot reach their data. */
export function spawnSetherion(args: string[], folder: string, { source, settings }: Launch) {
  return spawn(process.execPath, [join(packageRoot, source ? 'src/cli/main.ts' : 'bin/setherion.js'), ...args], {
    cwd: folder,
    env: {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('SETHERION_'))),
      SETHERION_DATA_DIR: folder,
      SETHERION_PORT: '0',
      SETHERION_BROWSER: 'off',
      // Counted as usual, with room for the benchmark's pace.
      SETHERION_RATE_LIMIT: '100000',
      ...settings,
    },
  });
}

/** `setherion serve` on an empty data folder. */
export async function startServer(launch: Launch): Promise<Server> {
  const folder = scratchFolder('server');
  const child = spawnSetherion(['serve'], folder, launch);
  child.stderr.pipe(process.stderr);
  const running = adopt(child);
  const { address, key } = await readBanner(child.stdout);
  child.stdout.resume();

  const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
  let id = 0;
  async function mcp<Result>(method: string, params?: object): Promise<Result> {
    const { text } = await send(address, headers, JSON.stringify({ jsonrpc: '2.0', id: ++id, method, params }));
    const { result, error } = JSON.parse(text) as { result: Result; error?: { message: string } };
    if (error) throw new Error(`${method} failed: ${error.message}`);
    return result;
  }

  return {
    ...running,
    pid: Number(child.pid),
    address,
    newKey: async (email) =>
      (await text(spawnSetherion(['key', 'create', '--email', email], folder, launch).stdout)).trim(),
    mcp,
    async tool<Result>(name: string, args: object) {
      const result = await mcp<ToolResult<Result>>('tools/call', { name, arguments: args });
      if (result.isError) throw new Error(`${name} refused: ${result.content[0]?.text}`);
      return result.structuredContent;
    },
  };
}
