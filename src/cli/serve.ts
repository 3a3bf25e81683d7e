import { setFlagsFromString } from 'node:v8';
import { findOwner } from '../accounts/people.ts';
import { log } from '../core/log.ts';
import type { Settings } from '../core/settings.ts';
import { chosenModel } from '../edits/model-choice.ts';
import { reachWarning } from '../hosting/reach.ts';
import { closingMilliseconds } from '../server/drain.ts';
import { type RunningServer, startServer } from '../server/server.ts';
import { describeModel } from './model.ts';

export async function serve(settings: Settings): Promise<void> {
  // On a large machine, V8 otherwise lets the heap reach four times its live size before it collects.
  setFlagsFromString('--heap-growing-percent=30');
  const server = await startServer(settings);
  // Node would end the process, and with it everyone else's requests.
  process.on('unhandledRejection', (error) => log.error({ err: error }, 'a background task failed'));
  // The listeners stay, since under npm a terminal's Ctrl-C arrives twice: directly, and passed on.
  const stopRequested = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));
  console.log(await banner(server));
  const warning = await reachWarning(server.services.addresses);
  if (warning) console.log(warning);

  await stopRequested;
  // A database that has gone silent must not keep the process alive. Other nodes take over what it has not handed on.
  setTimeout(() => process.exit(1), settings.drainSeconds * 1000 + closingMilliseconds + 5000);
  await server.close();
  process.exit();
}

async function banner({ services, welcome }: RunningServer): Promise<string> {
  const { addresses, signIn, store } = services;
  const lines = [`Setherion is running at ${addresses.url}`, '', `  MCP address  ${addresses.mcpUrl}`];
  if (welcome) {
    lines.push(
      `  Sample app   ${welcome.sampleUrl}`,
      `  API key      ${welcome.apiKey}  (shown only now)`,
      ...(welcome.setupUrl
        ? ['', 'Set your email and password with this link. It works once.', '', `  ${welcome.setupUrl}`]
        : []),
      '',
      'Connect Claude Code with this line. Other assistants take the same address and header.',
      '',
      `  claude mcp add --transport http setherion ${addresses.mcpUrl} --header "Authorization: Bearer ${welcome.apiKey}"`,
      '',
      'Then ask: "Use Setherion to make a site for my bakery, and publish it."',
    );
  } else {
    const command = process.env.npm_lifecycle_event === 'start' ? 'npm start --silent --' : 'setherion';
    lines.push(`  For a key    ${command} key create`);
    if (!signIn.unavailable && !(await findOwner(store.db)).passwordHash) {
      lines.push(`  To sign in   ${command} password-link  (the owner has no password yet)`);
    }
  }
  if (signIn.unavailable) lines.push('', signIn.unavailable);
  return [...lines, '', describeModel(await chosenModel(services))].join('\n');
}
