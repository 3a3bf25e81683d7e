import { curlFor } from './curl.ts';
import type { ApiDocument, Endpoint } from './document.ts';
import { type Field, fieldsOf } from './fields.ts';

export interface Entry {
  name: string;
  title: string;
  description: string;
  method: string;
  path: string;
  arguments: Field[];
  /** The type of the file that is its body. */
  takesFile?: string;
  answers: { status: string; description: string }[];
  result: Field[];
  curl: string;
}

/** Told apart by path, in this order, so a new operation finds its place by itself. */
const topics: [title: string, paths: RegExp][] = [
  ['Projects', /^\/(projects(\/\{\w+\}(\/events)?)?$|trash|events)/],
  ['Edits', /\/edits/],
  ['Files', /\/(guide|files?|search|changes|inspection|upload[\w-]*)\b/],
  ['History', /\/(versions|diff|restore)\b/],
  ['Publishing', /\/(publish|access|domain|phone)\b/],
  ['Data', /\/(data|collections|users)\b/],
  ['Import and export', /\/(imports?|export|hashes)\b/],
  ['The model', /^\/model/],
  ['Accounts', /^\/(keys|connections|people|invitations)/],
  ['More', /./],
];

/** Backticks mark code. */
const introduction = (url: string) => [
  `Every address here starts with \`${url}\`. Send an API key as \`Authorization: Bearer sth_…\`: make one on the studio's account page, or with \`setherion key create\`.`,
  'Arguments are snake_case, and `null` counts as absent. Results are camelCase JSON with `ok: true`. A paged result is followed by sending its `nextOffset` as `offset`, until that is null.',
  "The examples take `$SETHERION_API_KEY` and ids such as `$PROJECT_ID` from the shell. `$SESSION` is the value of the studio's cookie, and `$UPLOAD_TOKEN` is what follows the # in an upload link.",
];

function entryOf(document: ApiDocument, method: string, path: string, endpoint: Endpoint): Entry {
  const parameters = (endpoint.parameters ?? []).flatMap(({ name, in: place, required, schema, description }) => {
    const properties = { [name]: { description, ...schema } };
    return fieldsOf({ properties, required: required ? [name] : [] }).map((field) => ({ ...field, place }));
  });
  const content = endpoint.requestBody?.content ?? {};
  const body = fieldsOf(content['application/json']?.schema ?? {}).map((field) => ({ ...field, place: 'body' }));
  return {
    name: endpoint.operationId,
    title: endpoint.summary,
    description: endpoint.description,
    method,
    path,
    arguments: [...parameters, ...body],
    takesFile: Object.keys(content).find((type) => type !== 'application/json'),
    answers: Object.entries(endpoint.responses)
      .filter(([status]) => status !== 'default')
      .map(([status, { description }]) => ({ status, description })),
    result: fieldsOf(endpoint.responses[200]?.content?.['application/json']?.schema ?? {}),
    curl: curlFor(document, method, path, endpoint),
  };
}

/** What the page and the Markdown both show. */
export function outlineOf(document: ApiDocument) {
  const entries = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, endpoint]) => entryOf(document, method.toUpperCase(), path, endpoint)),
  );
  const byTopic = Map.groupBy(entries, ({ path }) => topics.find(([, paths]) => paths.test(path))?.[0]);
  return {
    introduction: introduction(document.servers[0].url),
    refusal: {
      text: 'Any operation may refuse, with a status from 400 up and these fields.',
      fields: fieldsOf(document.components.schemas.Refusal),
    },
    sections: topics
      .map(([title]) => ({ title, id: title.toLowerCase().replaceAll(' ', '-'), entries: byTopic.get(title) ?? [] }))
      .filter(({ entries }) => entries.length > 0),
  };
}
