import { productVersion } from '../core/package-root.ts';
import { quote } from '../core/text.ts';
import { errorCodes, RpcError } from './json-rpc.ts';

const protocolVersions = ['2025-06-18', '2025-03-26'];

const instructions =
  'Setherion builds and hosts web apps. The usual way is create_project, then edit_project with a plain description, then publish_project, which gives the live address. To write the code yourself, read get_guide and use change_files. Every change is a version with a private preview, and nothing is live until it is published.';

export function initializeResult(asked: unknown): string {
  return JSON.stringify({
    protocolVersion: protocolVersions.find((version) => version === asked) ?? protocolVersions[0],
    capabilities: { tools: {} },
    serverInfo: { name: 'setherion', title: 'Setherion', version: productVersion },
    instructions,
  });
}

export function checkProtocolVersion(header: string | undefined, method: string | undefined): void {
  if (header === undefined || method === 'initialize' || protocolVersions.includes(header)) return;
  // Newer clients probe with server/discover, and fall back to initialize on these codes but not on -32022.
  throw new RpcError(
    method === 'server/discover' ? errorCodes.methodNotFound : errorCodes.invalidRequest,
    `MCP-Protocol-Version ${quote(header)} is not served here: call initialize, then send ${protocolVersions.join(' or ')}.`,
    400,
  );
}
