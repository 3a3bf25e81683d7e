export interface Assistant {
  name: string;
  /** It calls from its maker's servers, and so needs a public address. */
  hosted?: true;
  steps: string[];
  /** Opens the assistant with everything filled in. */
  link?: string;
  copy?: { label: string; text: string };
}

const name = 'setherion';

/** How each assistant is given the MCP address, in the form that its maker documents. */
export function assistantsFor(url: string): Assistant[] {
  const address = { label: 'address', text: url };
  // A shell reads the brackets of an IPv6 address as a pattern.
  const argument = url.includes('[') ? `"${url}"` : url;
  const command = (text: string) => ({ label: 'command', text });
  const bridge = {
    command: 'npx',
    args: ['-y', 'mcp-remote', url, ...(url.startsWith('http:') ? ['--allow-http'] : [])],
  };
  const signIn = 'Sign in here when your browser opens, and choose Allow.';

  return [
    {
      name: 'Claude',
      hosted: true,
      steps: [
        'In Claude, open Customize, then Connectors, and add a custom connector.',
        'Paste this address, add it, and choose Connect.',
        signIn,
      ],
      copy: address,
    },
    {
      name: 'ChatGPT',
      hosted: true,
      steps: [
        'In ChatGPT, add a custom MCP server. Some plans call it an app, and need Developer mode turned on.',
        'Paste this address, and choose OAuth as the authentication.',
        signIn,
      ],
      copy: address,
    },
    {
      name: 'Claude Code',
      steps: ['Run this in a terminal.', `In Claude Code, type /mcp and choose ${name}.`, signIn],
      copy: command(`claude mcp add --transport http ${name} ${argument}`),
    },
    {
      name: 'Claude Desktop',
      steps: [
        'In Settings, open Developer and choose Edit Config.',
        'Add this to the file, then restart Claude. It needs Node.js.',
        signIn,
      ],
      copy: { label: 'configuration', text: JSON.stringify({ mcpServers: { [name]: bridge } }, null, 2) },
    },
    {
      name: 'Cursor',
      steps: ['Use this button, and confirm in Cursor.', `In Cursor’s MCP settings, connect ${name}.`, signIn],
      link: `cursor://anysphere.cursor-deeplink/mcp/install?${new URLSearchParams({ name, config: btoa(JSON.stringify({ url })) })}`,
    },
    {
      name: 'VS Code',
      steps: [
        'Use this button, and choose Install in VS Code.',
        'Let the server authenticate when VS Code asks.',
        signIn,
      ],
      link: `vscode:mcp/install?${encodeURIComponent(JSON.stringify({ name, type: 'http', url }))}`,
    },
    {
      name: 'Codex',
      steps: ['Run this in a terminal.', `If no browser opens, run “codex mcp login ${name}”.`, signIn],
      copy: command(`codex mcp add ${name} --url ${argument}`),
    },
    {
      name: 'Gemini CLI',
      steps: ['Run this in a terminal.', `In Gemini CLI, type /mcp auth ${name}.`, signIn],
      copy: command(`gemini mcp add --transport http ${name} ${argument}`),
    },
  ];
}
