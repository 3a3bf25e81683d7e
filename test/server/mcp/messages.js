export const rpc = (method, params, id = 1) => ({ jsonrpc: '2.0', id, method, params });

export const toolCall = (name, args, meta) => rpc('tools/call', { name, arguments: args, _meta: meta });

/** A response's status and JSON-RPC error, in a form that one assertion can compare. */
export const faultOf = ({ status, json }) => ({ status, id: json.id, code: json.error?.code });

/** The least `_meta` of a request in 2026-07-28. */
export const envelope = {
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientCapabilities': {},
};

/** The headers that 2026-07-28 asks for with a message. */
export const headersFor = ({ method, params }) => ({
  'mcp-protocol-version': '2026-07-28',
  'mcp-method': method,
  ...(params.name && { 'mcp-name': params.name }),
});
