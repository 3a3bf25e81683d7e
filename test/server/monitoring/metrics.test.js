import { randomUUID } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import { pausedEdit } from '../../support/edits.js';
import { startSetherion, useSetherion } from '../../support/server.js';

const token = 'a-token-for-the-scraper';
const server = useSetherion({ model: true, env: { SETHERION_METRICS_TOKEN: token } });

const scrape = (bearer = token, address = '/metrics') =>
  server.visit(address, { headers: { authorization: `Bearer ${bearer}` } });

test('only the token reads the metrics, and without one there are none', async () => {
  expect((await server.visit('/metrics')).status).toBe(401);
  for (const wrong of [server.owner.key, `${token}x`, '']) expect((await scrape(wrong)).status).toBe(401);
  expect((await scrape(token, `${server.welcome.sampleUrl}/metrics`)).text).not.toContain('setherion_ready');
  expect((await scrape()).text).toContain('\nsetherion_ready 1\n');

  const plain = await startSetherion();
  onTestFinished(() => plain.close());
  expect((await plain.visit('/metrics')).json).toMatchObject({ code: 'not_found' });
});

test('they count operations and edits', async () => {
  const app = await server.owner.project();
  await app.refused('read_file', { path: 'missing' });
  const pause = pausedEdit(server.model, 'Rye');
  const edit = app.call('edit_project', { instruction: 'Say rye.' });
  await pause.reached;
  expect((await scrape()).text.split('\n')).toEqual(
    expect.arrayContaining([
      'setherion_operations_total{operation="create_project",area="mcp",outcome="ok"} 1',
      'setherion_operations_total{operation="read_file",area="mcp",outcome="refused"} 1',
      'setherion_edits_unfinished 1',
    ]),
  );
  pause.release();
  await edit;
  expect((await scrape()).text).toContain('\nsetherion_edits_unfinished 0\n');
});

test('no path, host or tool name that a caller chooses adds a series', async () => {
  async function seriesAfterStrangeRequests() {
    const name = randomUUID();
    await server.visit(`/${name}`);
    await server.visit(`http://${name}.localhost:${server.port}/${name}`);
    await server.owner.rest('GET', `/projects/${name}`);
    await server.owner.mcp({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name } });
    return (await scrape()).text.match(/^setherion_\S+/gm);
  }
  const first = await seriesAfterStrangeRequests();
  expect(first).toContain('setherion_request_duration_seconds_count{area="app",status="404"}');
  expect(await seriesAfterStrangeRequests()).toEqual(first);
});
