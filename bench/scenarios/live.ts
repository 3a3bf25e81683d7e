import { EventEmitter, once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { send } from '../http.ts';
import { milliseconds, percentile, type Scenario, timed } from '../scenario.ts';

const backend = { collections: { notes: { fields: { title: { type: 'text' } }, access: { read: 'signed-in' } } } };

/** So many users keep the scenario within the default limits on sign-ups and on one user's streams. */
const users = 10;

async function subscribe(url: URL, headers: Record<string, string>): Promise<IncomingMessage> {
  const target = { host: '127.0.0.1', port: url.port, path: url.pathname, headers: { ...headers, host: url.host } };
  const [response] = (await once(get(target), 'response')) as [IncomingMessage];
  if (response.statusCode !== 200) throw new Error(`${url.pathname} answered ${response.statusCode}.`);
  return response.setEncoding('utf8');
}

export const live: Scenario = {
  name: 'live',
  async *run({ server, quick }) {
    const { project } = await server.tool<{ project: { id: string } }>('create_project', { name: 'Live' });
    const project_id = project.id;
    const files = [{ path: 'backend.json', content: JSON.stringify(backend) }];
    await server.tool('change_files', { project_id, changes: files });
    const { url } = await server.tool<{ url: string }>('publish_project', { project_id });

    const subscribers = quick ? 50 : 1000;
    const arrivals = new EventEmitter();
    let title = '';
    let reached = 0;
    using streams = new DisposableStack();
    for (let user = 0; user < users; user++) {
      const credentials = JSON.stringify({ email: `${user}@example.com`, password: 'a long password' });
      const { token } = JSON.parse((await send(new URL('/_api/auth/sign-up', url), {}, credentials)).text);
      for (let tab = 0; tab < subscribers / users; tab++) {
        const stream = await subscribe(new URL('/_api/live/notes', url), { authorization: `Bearer ${token}` });
        streams.defer(() => stream.destroy());
        stream.on('data', (text: string) => {
          if (text.includes(`"title":"${title}"`) && ++reached === subscribers) arrivals.emit('all');
        });
      }
    }

    const times: number[] = [];
    for (let round = 0; round < (quick ? 3 : 31); round++) {
      [title, reached] = [`Note ${round}`, 0];
      const change = { project_id, collection: 'notes', stage: 'live', changes: [{ create: { title } }] };
      const { ms } = await timed(() =>
        Promise.all([
          once(arrivals, 'all', { signal: AbortSignal.timeout(10_000) }),
          server.tool('change_records', change),
        ]),
      );
      times.push(ms);
    }
    const slowest = Math.max(...times);
    yield {
      measure: `A change reaching ${subscribers.toLocaleString('en')} subscribers, slowest of ${times.length}`,
      ours: `${milliseconds(slowest)} (median ${milliseconds(percentile(times, 0.5))})`,
      target: { text: 'Under 250 ms', met: slowest < 250 },
    };
  },
};
