const text = { type: 'string' };

const projectId = { name: 'project_id', in: 'path', required: true, schema: text };

const refused = {
  description: 'Refused.',
  content: { 'application/json': { schema: { $ref: '#/components/schemas/Refusal' } } },
};

const stream = (operationId: string, summary: string, events: string, parameters: object[], responses = {}) => ({
  get: {
    operationId,
    summary,
    description: `Server-sent events with JSON data: ${events} It ends when its credential is revoked, and when the server stops. A read-only key may call it.`,
    parameters,
    responses: {
      200: { description: 'The events.', content: { 'text/event-stream': { schema: text } } },
      ...responses,
      default: refused,
    },
  },
});

const byLink = (operationId: string, summary: string, description: string, properties: object) => ({
  operationId,
  summary,
  description: `${description} Its credential is what follows the # in an uploadUrl.`,
  security: [{ uploadLink: [] }],
  parameters: [],
  responses: {
    200: {
      description: 'Done.',
      content: {
        'application/json': { schema: { type: 'object', properties: { ok: { const: true }, ...properties } } },
      },
    },
    default: refused,
  },
});

/** OpenAPI entries for what is no operation: streams, which have no single result, and uploads, which have no account. */
export const otherEntries = {
  '/projects/{project_id}/edits/{run_id}/events': stream(
    'follow_edit',
    "Stream an edit's events",
    'step (step, model), text (text), files (paths), checks (the fields of checks, and problems), and last done, which holds what edit_status answers. A step number that comes again replaces the text since its first mention.',
    [
      projectId,
      { name: 'run_id', in: 'path', required: true, schema: text, description: 'A runId, or "latest".' },
      { name: 'Last-Event-ID', in: 'header', schema: text, description: 'Goes on after the event with this id.' },
    ],
    { 204: { description: 'Last-Event-ID names the last event.' } },
  ),
  '/projects/{project_id}/events': stream(
    'follow_project',
    "Stream an app's changes",
    'project (projectId, version, publishedVersion, lastRunId) at once, and whenever the app changes or an edit starts or ends, and records (stage, collection).',
    [projectId],
  ),
  '/events': stream(
    'follow_projects',
    "Stream the changes to an account's apps",
    'project, at once with no fields, and then as follow_project sends it for any app of the account.',
    [],
  ),
  '/upload': {
    get: byLink('describe_upload', 'See what an upload link is for', 'Gives the app, the path and what may go there.', {
      projectName: text,
      path: text,
      kind: text,
      mediaType: text,
      mostBytes: { type: 'integer' },
      replaces: { type: 'boolean' },
    }),
    post: {
      ...byLink('upload_picture', 'Upload a picture by link', 'Saves the picture in the body as a new version.', {
        path: text,
        version: { type: 'integer' },
      }),
      requestBody: { required: true, content: { 'image/*': {} } },
    },
  },
};
