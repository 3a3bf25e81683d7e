import { ensureAccount } from '../../src/accounts/people.ts';
import { operations } from '../../src/operations/catalogue.ts';
import { addConnection } from './fill.ts';
import { appOf, type Size, zipOf } from './inputs.ts';
import { type Args, type Installation, post } from './installation.ts';

type Name = NonNullable<(typeof operations)[number]['types']>['name'];

/** Prepares one call, untimed, and gives its arguments. `turn` never repeats. */
type Call = (turn: number, door: 'mcp' | 'rest') => Args | Promise<Args>;

/** A call for each operation, in an order in which each finds what it needs. Those that are not listed go last. */
export function callsOn(
  installation: Installation,
  project_id: string,
  size: Size,
  modelUrl: string,
): [string, Call][] {
  const { rest, db, ownerId, server } = installation;
  const none = () => ({});
  const app = () => ({ project_id });
  const newestEdit = () => ({ project_id, run_id: 'latest' });
  const notes = () => ({ project_id, collection: 'notes', stage: 'preview' });
  const model = () => ({ provider: 'openai-compatible', models: ['instant'], url: modelUrl });
  const change = (turn: number) => ({
    project_id,
    changes: [{ path: 'src/parts/part0.js', content: `export default ${turn};\n` }],
  });
  const copy = (turn: number) => ({ name: `Copy ${turn}`, from_project_id: project_id });
  const newCopy = async (turn: number) => ({
    project_id: (await rest<{ project: { id: string } }>('create_project', copy(turn))).project.id,
  });
  const newKey = async () => ({ key_id: (await rest<{ key: { id: string } }>('create_key', { name: 'Key' })).key.id });
  const after =
    (name: Name, before: Call, args = before): Call =>
    async (turn, door) => {
      await rest(name, await before(turn, door));
      return args(turn, door);
    };
  const zipped = async (turn: number) => ({ file: await zipOf(appOf(size.files, `import ${turn}`)) });
  const tenNotes = (turn: number) => Array.from({ length: 10 }, (_, at) => `Note ${turn}.${at}`);

  const listed: Partial<Record<Name, Call>> = {
    list_projects: none,
    create_project: copy,
    update_project: (turn) => ({ project_id, name: `App ${turn}` }),
    delete_project: newCopy,
    async restore_project(turn) {
      const trashed = await newCopy(turn);
      await rest('delete_project', trashed);
      return trashed;
    },
    list_files: app,
    read_file: () => ({ project_id, path: 'src/parts/part1.js' }),
    search_files: (turn) => ({ project_id, query: `absent ${turn}` }),
    list_hashes: app,
    change_files: change,
    get_upload_link: () => ({ project_id, path: 'public/logo.png' }),
    inspect_app: app,
    list_versions: app,
    get_diff: () => ({ project_id, from: 1 }),
    restore_version: after('change_files', change, () => ({ project_id, version: 2 })),
    save_model: model,
    get_model: none,
    test_model: none,
    edit_project: (turn, door) => ({ project_id, [door === 'mcp' ? 'instruction' : 'prompt']: `Make edit ${turn}.` }),
    edit_status: newestEdit,
    cancel_edit: newestEdit,
    remove_model: after('save_model', model, none),
    publish_project: after('change_files', change, app),
    get_phone_app: app,
    unpublish_project: after('publish_project', app),
    verify_domain: after('update_project', (turn) => ({ project_id, domain: `app${turn}.example.com` }), app),
    change_records: (turn) => ({ ...notes(), changes: tenNotes(turn).map((text) => ({ create: { text } })) }),
    import_csv: (turn) => ({ ...notes(), file: new Blob([['text', ...tenNotes(turn)].join('\n')]) }),
    list_collections: app,
    list_records: notes,
    export_csv: notes,
    update_app_user: (turn) => ({ project_id, stage: 'preview', email: `user${turn}@example.com` }),
    import_project: zipped,
    import_version: async (turn) => ({ project_id, ...(await zipped(turn)) }),
    create_key: () => ({ name: 'Key' }),
    rename_key: async () => ({ ...(await newKey()), name: 'Renamed' }),
    revoke_key: newKey,
    async disconnect_assistant() {
      const metadata = await fetch(new URL('/.well-known/oauth-authorization-server', server.address));
      const { registration_endpoint } = (await metadata.json()) as { registration_endpoint: string };
      const client = { redirect_uris: ['https://example.com/back'], token_endpoint_auth_method: 'none' };
      const { client_id } = (await (await post(registration_endpoint, client)).json()) as { client_id: string };
      return { connection_id: await addConnection(db, ownerId, client_id) };
    },
    invite_person: (turn) => ({ email: `person${turn}@example.com` }),
    async create_password_link(turn) {
      const email = `member${turn}@example.com`;
      return { person_id: await ensureAccount(db, email) };
    },
    set_token_budget: (turn) => ({ person_id: ownerId, daily_tokens: 1_000_000 + turn }),
  };
  const others = operations.filter(({ name }) => !(name in listed));
  return [
    ...Object.entries(listed),
    ...others.map(({ name, endpoint }): [string, Call] => [name, 'project_id' in endpoint.input ? app : none]),
  ];
}
