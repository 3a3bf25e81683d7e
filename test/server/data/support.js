import { send } from '../../support/http.js';

const open = { read: 'anyone', create: 'anyone' };

export const menu = {
  fields: {
    name: { type: 'text' },
    unitPrice: { type: 'number' },
    vegan: { type: 'boolean', default: false },
    since: { type: 'date' },
    size: { type: 'select', options: ['Small', 'Large'] },
    extra: { type: 'json' },
    photo: { type: 'file' },
  },
  access: open,
};

/** A project with these collections, and its owner's ways to their data. */
export async function appWith(server, collections = { menu }) {
  const project = await server.owner.project('Café');
  const declare = (next) => project.write({ 'backend.json': JSON.stringify({ collections: next }) });
  await declare(collections);
  const rest = (method, path, body) => server.owner.rest(method, `/projects/${project.id}${path}`, body);
  return {
    ...project,
    declare,
    rest,
    list: async (args) => (await project.call('list_records', { collection: 'menu', ...args })).records,
    create: (records, args) =>
      project.call('change_records', { collection: 'menu', changes: records.map((create) => ({ create })), ...args }),
    importCsv: async (file, query = '') => (await rest('POST', `/data/menu/csv?${query}`, file)).json,
    exportCsv: async (name = 'menu') => server.visit((await rest('GET', `/data/${name}/csv`)).json.downloadUrl),
  };
}

/** A request from the app's own page. */
export async function fromApp(server, url, path, body) {
  const request = new Request(url, { method: 'POST', body: body instanceof FormData ? body : JSON.stringify(body) });
  const type = body instanceof FormData ? request.headers.get('content-type') : 'application/json';
  const sent = { method: 'POST', headers: { 'content-type': type }, body: Buffer.from(await request.arrayBuffer()) };
  return (await send(`${url}/_api/${path}`, { ...sent, port: server.port })).json;
}

export function withPhoto(fields, name, content) {
  const form = new FormData();
  form.set('$data', JSON.stringify(fields));
  form.set('photo', new File([content], name, { type: 'text/html' }));
  return form;
}
