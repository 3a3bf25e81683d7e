import { createHash, randomBytes } from 'node:crypto';
import { accountAt } from './account.js';

export const callback = 'https://assistant.example/callback';

const present = (fields) => new URLSearchParams(Object.entries(fields).filter(([, value]) => value !== undefined));

export const postForm = (server, path, fields, headers) =>
  server.visit(path, {
    method: 'POST',
    headers: { 'content-type': 'application/x-www-form-urlencoded', ...headers },
    body: present(fields).toString(),
  });

export const register = (server, metadata) =>
  server.visit('/oauth/register', {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({
      client_name: 'Helper',
      redirect_uris: [callback],
      token_endpoint_auth_method: 'none',
      ...metadata,
    }),
  });

/** The status that an access token gets from the MCP endpoint. */
export async function statusWith(server, { access_token }) {
  return (await accountAt(server, access_token).mcp({ jsonrpc: '2.0', id: 1, method: 'ping' })).status;
}

/** An OAuth client, one step at a time. A field given as `undefined` is left out. */
export function assistantWith(server, client_id) {
  const assistant = {
    client_id,

    /** An authorization request, with its verifier and the place that the browser is sent to. */
    async ask(parameters) {
      const verifier = randomBytes(32).toString('base64url');
      const query = present({
        client_id,
        response_type: 'code',
        redirect_uri: callback,
        state: 'a b&é',
        resource: `${server.url}/api/mcp`,
        code_challenge: createHash('sha256').update(verifier).digest('base64url'),
        code_challenge_method: 'S256',
        ...parameters,
      });
      const { headers } = await server.visit(`/oauth/authorize?${query}`);
      return { verifier, query, location: new URL(headers.location), consent: `/api/consent?${query}` };
    },

    /** The person answers. Gives the address returned to, and the form that spends its code. */
    async approve(person, parameters, answer) {
      const { verifier, query, consent } = await assistant.ask(parameters);
      const response = await person.send('POST', consent, { accept: true, ...answer });
      if (response.status !== 200) throw new Error(`Consent was refused: ${response.text}`);
      const returned = new URL(response.json.redirectUrl);
      const form = {
        grant_type: 'authorization_code',
        code: returned.searchParams.get('code'),
        code_verifier: verifier,
        redirect_uri: query.get('redirect_uri'),
        resource: query.get('resource') ?? undefined,
      };
      return { returned, form };
    },

    token: (form, headers) => postForm(server, '/oauth/token', { client_id, ...form }, headers),
    refresh: ({ refresh_token }, more) => assistant.token({ grant_type: 'refresh_token', refresh_token, ...more }),
    revoke: (token, more) => postForm(server, '/oauth/revoke', { client_id, token, ...more }),

    /** The tokens of a new grant. */
    async connect(person, parameters, answer) {
      const response = await assistant.token((await assistant.approve(person, parameters, answer)).form);
      if (response.status !== 200) throw new Error(`The code was refused: ${response.text}`);
      return response.json;
    },
  };
  return assistant;
}

export async function newAssistant(server, metadata) {
  const response = await register(server, metadata);
  if (response.status !== 201) throw new Error(`Registration was refused: ${response.text}`);
  return assistantWith(server, response.json.client_id);
}

/** Moves a time column of Better Auth's into the past, in every row that has it set. */
export function backdate(server, table, column, seconds) {
  return server
    .db()
    .updateTable(table)
    .set({ [column]: new Date(Date.now() - seconds * 1000).toISOString() })
    .where(column, 'is not', null)
    .execute();
}

/** Every row that a sign-in touches, as text. */
export async function storedGrants(server) {
  const tables = ['grants', 'oauthAccessToken', 'oauthRefreshToken', 'oauthConsent', 'verification'];
  const rows = (table) => server.db().selectFrom(table).selectAll().orderBy('id').execute();
  return JSON.stringify(await Promise.all(tables.map(rows)));
}
