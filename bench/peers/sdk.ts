// The official SDK's stateless recipe, a server and a transport for each request, on Setherion's own database.
import { createServer } from 'node:http';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { callerOfKey } from '../../src/accounts/keys.ts';
import { createAddresses } from '../../src/core/addresses.ts';
import { bearerOf, readBody } from '../../src/core/http.ts';
import { readSettings } from '../../src/core/settings.ts';
import { operations } from '../../src/operations/catalogue.ts';
import { viewEntry } from '../../src/operations/project-view.ts';
import { listProjects } from '../../src/projects/find.ts';
import { listen } from '../../src/server/listen.ts';
import { openStore } from '../../src/store/store.ts';

const settings = readSettings({ SETHERION_DATA_DIR: process.argv[2] });
const addresses = createAddresses(settings);
const { db } = await openStore(settings);

async function listFor(userId: string) {
  const { projects, total } = await listProjects(db, userId, '', 0, 50);
  const result = { ok: true, total, projects: projects.map((project) => viewEntry(addresses, project)) };
  return { content: [{ type: 'text' as const, text: JSON.stringify(result) }], structuredContent: result };
}

const http = createServer(async (incoming, outgoing) => {
  const caller = await callerOfKey(db, bearerOf(incoming));
  if (!caller) return void outgoing.writeHead(401).end();
  const server = new McpServer({ name: 'baseline', version: '1' });
  for (const { name, title, description, tool } of operations) {
    if (tool) server.registerTool(name, { title, description, inputSchema: tool.input }, () => listFor(caller.userId));
  }
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined, enableJsonResponse: true });
  outgoing.on('close', () => server.close());
  await server.connect(transport);
  await transport.handleRequest(incoming, outgoing, JSON.parse(String(await readBody(incoming))));
});
console.log(await listen(http, '127.0.0.1', 0));
