import { send } from './http.js';

/** One credential's ways into the server on `port`, whose public address is `url`. */
export function accountAt({ url, port }, key) {
  const post = (path, method, body, headers) =>
    send(url + path, {
      port,
      method,
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json', ...headers },
      body: typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body),
    });

  const account = {
    key,
    /** The HTTP response to a REST request. */
    rest: (method, path, body, headers) => post(`/api/v1${path}`, method, body, headers),
    /** The HTTP response to an MCP message. */
    mcp: (message, headers) => post('/api/mcp', 'POST', message, headers),

    /** A tool's MCP result. */
    async tool(name, args) {
      const { json } = await account.mcp({
        jsonrpc: '2.0',
        id: 1,
        method: 'tools/call',
        params: { name, arguments: args },
      });
      if (json.error) throw new Error(`${name}: ${json.error.message}`);
      return json.result;
    },

    /** A tool's structured content. Throws if it refuses. */
    async call(name, args) {
      const result = await account.tool(name, args);
      if (result.isError) throw new Error(`${name} refused: ${result.content[0].text}`);
      return result.structuredContent;
    },

    /** A tool's sentence. Throws if it succeeds. */
    async refused(name, args) {
      const result = await account.tool(name, args);
      if (!result.isError) throw new Error(`${name} succeeded: ${result.content[0].text}`);
      return result.content[0].text;
    },

    /** A new project, with `call`, `refused` and `write({ path: content })` bound to it. */
    async project(name = 'Test app') {
      const { project } = await account.call('create_project', { name });
      const call = (tool, args) => account.call(tool, { project_id: project.id, ...args });
      return {
        ...project,
        call,
        refused: (tool, args) => account.refused(tool, { project_id: project.id, ...args }),
        write: (files) =>
          call('change_files', { changes: Object.entries(files).map(([path, content]) => ({ path, content })) }),
      };
    },
  };
  return account;
}

/** An `src/App.tsx` whose page is one heading. */
export const appSaying = (text) => `export default function App() {\n  return <h1>{${JSON.stringify(text)}}</h1>;\n}\n`;
