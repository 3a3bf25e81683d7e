export const rpc = (method, params, id = 1) => ({ jsonrpc: '2.0', id, method, params });

export const toolCall = (name, args, meta) => rpc('tools/call', { name, arguments: args, _meta: meta });

/** A response's status and JSON-RPC error, in a form that one assertion can compare. */
export const faultOf = ({ status, json }) => ({ status, id: json.id, code: json.error?.code });
