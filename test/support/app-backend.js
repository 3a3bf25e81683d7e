import { once } from 'node:events';
import { get } from 'node:http';
import { send } from './http.js';

export const password = 'correct horse battery';

export const noRateLimit = { env: { SETHERION_RATE_LIMIT: '0' } };

/** A record's fields as a form. Each of `files` is a `File`, under its field's name. */
async function formOf(fields, files) {
  const form = new FormData();
  form.set('$data', JSON.stringify(fields));
  for (const [name, file] of Object.entries(files)) form.set(name, file);
  const encoded = new Request('http://localhost', { method: 'POST', body: form });
  return {
    headers: { 'content-type': encoded.headers.get('content-type') },
    body: Buffer.from(await encoded.arrayBuffer()),
  };
}

/** A stream of live updates, whose `changes` grow as they arrive. */
async function openStream(url, headers) {
  const request = get({
    host: '127.0.0.1',
    port: url.port,
    path: url.pathname,
    headers: { ...headers, host: url.host },
  });
  const [response] = await once(request, 'response');
  const stream = { status: response.statusCode, response, changes: [], ready: false, close: () => request.destroy() };
  stream.ended = new Promise((resolve) => response.on('error', () => {}).on('close', resolve));
  let unread = '';
  response.setEncoding('utf8').on('data', (text) => {
    const events = (unread + text).split('\n\n');
    unread = events.pop();
    for (const event of events) {
      if (event.startsWith('event: ready')) stream.ready = true;
      if (event.startsWith('event: change')) stream.changes.push(JSON.parse(event.slice(event.indexOf('{'))));
    }
  });
  return stream;
}

/** One caller of the backend at an app's address: a visitor, or whoever has `token`. */
export function callerAt(address, token, user) {
  const urlOf = (path) => new URL(`/_api/${path}`, address);
  const authorization = token ? { authorization: `Bearer ${token}` } : {};
  const raw = (method, path, { headers, body } = {}) =>
    send(urlOf(path), { method, body, headers: { ...authorization, ...headers } });
  const request = async (method, path, fields, files) =>
    raw(method, path, files ? await formOf(fields, files) : { body: JSON.stringify(fields) });

  async function succeed(...args) {
    const { json } = await request(...args);
    if (!json.ok) throw new Error(`${args[0]} ${args[1]} refused: ${json.error}`);
    return json;
  }
  async function session(path, fields) {
    const { token, user } = await succeed('POST', path, fields);
    return callerAt(address, token, user);
  }

  return {
    address,
    token,
    user,
    raw,
    request,
    create: async (name, fields, files) => (await succeed('POST', `data/${name}`, fields, files)).record,
    read: async (name, id) => (await succeed('GET', `data/${name}/${id}`)).record,
    signUp: (email) => session('auth/sign-up', { email, password }),
    signIn: (email, given = password) => session('auth/sign-in', { email, password: given }),
    usePasswordLink: (url, given = password) =>
      session('auth/reset', { token: new URL(url).hash.slice(1), password: given }),
    follow: (name) => openStream(urlOf(`live/${name}`), authorization),
  };
}

/** A published project with this `backend.json`, and a visitor to each of its stages. */
export async function publishBackend(account, backend, name) {
  const project = await account.project(name);
  async function publish(definition) {
    const { problems } = await project.write({ 'backend.json': JSON.stringify(definition) });
    if (problems.length > 0) throw new Error(JSON.stringify(problems));
    return project.call('publish_project', { allow_wider_access: true });
  }
  const { url } = await publish(backend);
  const live = callerAt(url);
  return {
    project,
    publish,
    live,
    preview: callerAt(project.previewUrl),
    async admin(email = 'admin@example.com') {
      const { passwordUrl } = await project.call('update_app_user', { email, stage: 'live', role: 'admin' });
      return live.usePasswordLink(passwordUrl);
    },
  };
}
