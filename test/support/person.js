import { randomUUID } from 'node:crypto';
import { createKey } from '../../src/accounts/keys.ts';
import { createInvitation, createPasswordLink } from '../../src/accounts/links.ts';
import { findOwner, personWithEmail } from '../../src/accounts/people.ts';

export const tokenOf = (link) => new URL(link).hash.slice(1);

/** The cookie that a response sets, as a browser would send it back. */
export const cookieOf = ({ headers }) => headers['set-cookie']?.[0].split(';')[0];

/** Requests as the platform's own pages make them, with or without a session's cookie. */
export function browserAt(server, cookie) {
  const send = (method, path, body, headers) =>
    server.visit(path, {
      method,
      headers: {
        origin: server.url,
        'sec-fetch-site': 'same-origin',
        'content-type': 'application/json',
        ...(cookie && { cookie }),
        ...headers,
      },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });
  return { cookie, send, rest: (method, path, body, headers) => send(method, `/api/v1${path}`, body, headers) };
}

async function openLink(server, { url }, email, password) {
  const response = await browserAt(server).send('POST', '/api/session/link/use', {
    token: tokenOf(url),
    email,
    password,
  });
  if (response.status !== 200) throw new Error(`The link was refused: ${response.text}`);
  const { id } = await personWithEmail(server.db(), email);
  const key = await createKey(server.db(), id, 'Test');
  return { id, email, password, key, ...browserAt(server, cookieOf(response)) };
}

/** A new member who is signed in, and has an API key. */
export async function signUpPerson(
  server,
  { email = `${randomUUID()}@example.com`, password = 'a quiet harbour' } = {},
) {
  return openLink(server, await createInvitation(server.db(), server.url), email, password);
}

const owners = new WeakMap();

/** The owner, signed in. Every call for a server gives the same session. */
export function signInOwner(server) {
  const setUp = async () => {
    const link = await createPasswordLink(server.db(), server.url, await findOwner(server.db()));
    return openLink(server, link, 'owner@example.com', 'the owner of it all');
  };
  if (!owners.has(server)) owners.set(server, setUp());
  return owners.get(server);
}
