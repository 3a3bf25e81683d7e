import type { ApiDocument, Endpoint, Schema } from './document.ts';

/** Values that read like real ones, by argument. */
const samples: Record<string, unknown> = {
  name: 'Corner Bakery',
  prompt: 'Add a page with our opening hours',
  path: 'src/App.tsx',
  query: 'hours',
  run_id: 'latest',
  collection: 'notes',
  email: 'ana@example.com',
  daily_tokens: 500_000,
  models: ['qwen3-coder'],
  url: 'http://localhost:11434/v1',
};

/** Bodies that the required arguments alone would not explain. */
const bodies: Record<string, object> = {
  create_project: { name: samples.name },
  update_project: { domain: 'www.example.com' },
  change_files: { changes: [{ path: 'notes.md', content: 'Closed on Mondays' }], message: 'Add notes' },
  change_records: { changes: [{ create: { title: 'Order flour' } }] },
  get_upload_link: { path: 'public/logo.png' },
  inspect_app: { path: '/', device: 'phone' },
  save_model: { provider: 'openai-compatible', url: samples.url, models: samples.models },
};

const files: Record<string, string> = { 'application/zip': 'app.zip', 'text/csv': 'notes.csv', 'image/*': 'logo.png' };

const sampleOf = (name: string, { type, enum: values, minimum = 1 }: Schema = {}) =>
  samples[name] ?? values?.[0] ?? (type === 'integer' ? minimum : name.toUpperCase());

function bodyOptions({ operationId, requestBody }: Endpoint): string[] {
  const [type, content] = Object.entries(requestBody?.content ?? {})[0] ?? [];
  if (!type) return [];
  const header = `-H "Content-Type: ${type.replace('image/*', 'image/png')}"`;
  if (!content?.schema) return [header, `--data-binary @${files[type] ?? 'file'}`];
  const { required = [], properties = {} } = content.schema;
  const body = bodies[operationId] ?? Object.fromEntries(required.map((key) => [key, sampleOf(key, properties[key])]));
  return Object.keys(body).length > 0 ? [header, `-d '${JSON.stringify(body)}'`] : [];
}

function credentialOptions({ servers: [{ url }], components }: ApiDocument, { security: [scheme] = [] }: Endpoint) {
  if (scheme?.session) {
    return [`-b "${components.securitySchemes.session.name}=$SESSION"`, `-H "Origin: ${new URL(url).origin}"`];
  }
  return [`-H "Authorization: Bearer $${scheme?.uploadLink ? 'UPLOAD_TOKEN' : 'SETHERION_API_KEY'}"`];
}

/** A command that runs as it is, once the shell has the variables that it names. */
export function curlFor(document: ApiDocument, method: string, path: string, endpoint: Endpoint): string {
  const [{ url }] = document.servers;
  const filledPath = path.replace(/\{(\w+)\}/g, (_, name: string) => String(samples[name] ?? `$${name.toUpperCase()}`));
  const query = (endpoint.parameters ?? [])
    .filter((parameter) => parameter.in === 'query' && parameter.required)
    .map(({ name, schema }) => `${name}=${encodeURI(String(sampleOf(name, schema)))}`)
    .join('&');
  const streams = endpoint.responses[200]?.content?.['text/event-stream'];
  const start = ['curl', streams && '-N', method !== 'GET' && `-X ${method}`].filter(Boolean).join(' ');
  const address = `"${url}${filledPath}${query && `?${query}`}"`;
  return [`${start} ${address}`, ...credentialOptions(document, endpoint), ...bodyOptions(endpoint)].join(' \\\n  ');
}
