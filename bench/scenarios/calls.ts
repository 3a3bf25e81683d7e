import { send } from '../http.ts';
import { startPeer } from '../peer.ts';
import type { Scenario } from '../scenario.ts';
import { scratchFolder } from '../scratch.ts';
import { type Load, rateRow, ratesInTurns } from '../wrk.ts';

const projects = 20;

export const calls: Scenario = {
  name: 'calls',
  async *run({ startServer, quick }) {
    const folder = scratchFolder('calls');
    const server = await startServer({ SETHERION_DATA_DIR: folder, SETHERION_RATE_LIMIT: '1000000000' });
    const headers = {
      authorization: `Bearer ${await server.newKey('caller@example.com')}`,
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
    };
    const message = (method: string, params?: object) => JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
    const resultOf = async ({ url, body }: Load) => JSON.parse((await send(url, headers, body)).text).result;
    for (let made = 0; made < projects; made++) {
      const body = message('tools/call', { name: 'create_project', arguments: { name: `Project ${made}` } });
      await send(server.address, headers, body);
    }
    await using sdk = await startPeer('sdk', folder);
    const sdkAddress = new URL(`http://127.0.0.1:${sdk.port}/`);
    const { tools } = await server.mcp<{ tools: object[] }>('tools/list');

    async function compare(measure: string, body: string, entries: number, least: number) {
      const loads: [Load, Load] = [
        { url: server.address, headers, body },
        { url: sdkAddress, headers, body },
      ];
      // A tool's refusal is a 200 too, so the load alone would not notice one.
      for (const load of loads) {
        const result = await resultOf(load);
        if ((result.tools ?? result.structuredContent?.projects)?.length !== entries) {
          throw new Error(`${load.url} did not list ${entries} entries: ${JSON.stringify(result)}`);
        }
      }
      const [ours, rate] = await ratesInTurns(loads, quick);
      return rateRow(measure, ours, { name: 'the SDK', rate }, least);
    }
    const listing = message('tools/call', { name: 'list_projects', arguments: {} });
    yield await compare(`\`list_projects\` of ${projects} projects`, listing, projects, 4);
    yield await compare('`tools/list`', message('tools/list'), tools.length, 10);
  },
};
