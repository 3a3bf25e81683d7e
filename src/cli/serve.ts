import type { Settings } from '../core/settings.ts';
import { reachWarning } from '../hosting/reach.ts';
import { type RunningServer, startServer } from '../server/server.ts';
import { describeModel } from './model.ts';

export async function serve(settings: Settings): Promise<void> {
  const server = await startServer(settings);
  let closing: Promise<void> | undefined;
  for (const signal of ['SIGINT', 'SIGTERM']) {
    // A terminal's Ctrl-C arrives twice under npm: once directly and once passed on.
    process.on(signal, () => {
      closing ??= server.close().then(() => process.exit());
    });
  }
  console.log(banner(server, settings));
  const warning = await reachWarning(server.services.addresses);
  if (warning) console.log(warning);
}

function banner({ services: { addresses }, welcome }: RunningServer, { model }: Settings): string {
  const lines = [`Setherion is running at ${addresses.url}`, '', `  MCP address  ${addresses.mcpUrl}`];
  if (welcome) {
    lines.push(
      `  Sample app   ${welcome.sampleUrl}`,
      `  API key      ${welcome.apiKey}  (shown only now)`,
      '',
      'Connect Claude Code with this line. Other assistants take the same address and header.',
      '',
      `  claude mcp add --transport http setherion ${addresses.mcpUrl} --header "Authorization: Bearer ${welcome.apiKey}"`,
      '',
      'Then ask: "Use Setherion to make a site for my bakery, and publish it."',
    );
  }
  return [...lines, '', describeModel(model)].join('\n');
}
