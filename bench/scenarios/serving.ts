import { mkdirSync, writeFileSync } from 'node:fs';
import { get, type IncomingMessage } from 'node:http';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { startPeer } from '../peer.ts';
import { createVisitor } from '../preview.ts';
import type { Scenario } from '../scenario.ts';
import { scratchFolder } from '../scratch.ts';
import { type Load, rateRow, ratesInTurns } from '../wrk.ts';

/** The one encoding that all three serve, since nginx comes without Brotli. */
const headers = { 'accept-encoding': 'gzip' };

async function bytesAt({ host, port, pathname: path }: URL): Promise<Buffer> {
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    get({ host: '127.0.0.1', port, path, headers: { host, ...headers } }, resolve).on('error', reject);
  });
  return buffer(response);
}

async function copy(url: URL, file: string): Promise<Buffer> {
  const gzipped = await bytesAt(url);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(`${file}.gz`, gzipped);
  writeFileSync(file, gunzipSync(gzipped));
  return gzipped;
}

export const serving: Scenario = {
  name: 'serving',
  async *run({ server, quick }) {
    const { project } = await server.tool<{ project: { id: string } }>('create_project', { name: 'Site' });
    const page = new URL((await server.tool<{ url: string }>('publish_project', { project_id: project.id })).url);
    const assets = [...(await createVisitor()(page.href))].filter(([address]) => address.endsWith('.js'));
    const script = new URL(String(assets.sort(([, a], [, b]) => b.length - a.length)[0]?.[0]));
    const folder = scratchFolder('site');
    const files = [
      { name: 'A published page', url: page, bytes: await copy(page, join(folder, 'index.html')) },
      { name: 'Its largest script', url: script, bytes: await copy(script, join(folder, script.pathname)) },
    ];
    await using sirv = await startPeer('sirv', folder);
    await using nginx = await startPeer('nginx', folder);

    for (const { name, url, bytes } of files) {
      const at = (port: number | string) => ({
        url: new URL(`http://${url.hostname}:${port}${url.pathname}`),
        headers,
      });
      const loads: [Load, Load, Load] = [at(url.port), at(sirv.port), at(nginx.port)];
      for (const load of loads) {
        if (!bytes.equals(await bytesAt(load.url))) throw new Error(`${load.url} serves other bytes.`);
      }
      const [ours, ofSirv, ofNginx] = await ratesInTurns(loads, quick);
      const measure = `${name}, ${(bytes.length / 1024).toFixed(1)} KB gzipped`;
      yield rateRow(measure, ours, { name: 'sirv', rate: ofSirv }, 2);
      yield rateRow(measure, ours, { name: 'one nginx worker', rate: ofNginx }, 0.5);
    }
  },
};
