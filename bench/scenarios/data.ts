import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { limits } from '../../src/core/limits.ts';
import { send } from '../http.ts';
import { rateOf } from '../rate.ts';
import { milliseconds, percentile, type Scenario, timed } from '../scenario.ts';
import { adopt } from '../scratch.ts';
import type { Server } from '../server.ts';

const categories = 5;
const prices = 100_000;
const pageRecords = 20;

const products = {
  fields: {
    name: { type: 'text' },
    category: { type: 'text' },
    price: { type: 'number' },
    inStock: { type: 'boolean' },
  },
  access: { read: 'anyone' },
  indexes: [['category', 'price']],
};

/** Multiplying by a prime scatters the prices, so that a page's records lie far apart in the table. */
const productAt = (at: number) => ({
  name: `Product ${at}`,
  category: `Category ${at % categories}`,
  price: (at * 7919) % prices,
  inStock: at % 3 > 0,
});

/** Publishes a shop with that many products, and gives the addresses of 1,000 different pages. */
async function openShop(server: Server, size: number): Promise<URL[]> {
  const { project } = await server.tool<{ project: { id: string } }>('create_project', { name: 'Shop' });
  const target = { project_id: project.id };
  const content = JSON.stringify({ collections: { products } });
  await server.tool('change_files', { ...target, changes: [{ path: 'backend.json', content }] });
  const { url } = await server.tool<{ url: string }>('publish_project', target);
  let loaded = 0;
  async function load(): Promise<void> {
    while (loaded < size) {
      const changes = Array.from({ length: limits.changesInCall }, () => ({ create: productAt(loaded++) }));
      await server.tool('change_records', { ...target, collection: 'products', stage: 'live', changes });
    }
  }
  // With a second call always waiting, the server never waits for this client.
  await Promise.all([load(), load()]);
  return Array.from({ length: 1000 }, (_, at) => {
    const { category, price } = productAt(at);
    const where = JSON.stringify({ category, price: { gte: price * 0.8 } });
    return new URL(
      `/_api/data/products?${new URLSearchParams({ where, sort: 'price', limit: `${pageRecords}` })}`,
      url,
    );
  });
}

async function timePage(url: URL): Promise<number> {
  const { value, ms } = await timed(() => send(url, {}));
  const { records } = JSON.parse(value.text) as { records: ReturnType<typeof productAt>[] };
  const where = JSON.parse(String(url.searchParams.get('where')));
  const fits = records.every(
    ({ category, price }, at) => category === where.category && price >= (records[at - 1]?.price ?? where.price.gte),
  );
  if (!fits || records.length !== pageRecords) throw new Error(`The page at ${url} is wrong: ${value.text}`);
  return ms;
}

const perSecond = (rate: number) => `${Math.round(rate).toLocaleString('en')} a second`;

export const data: Scenario = {
  name: 'data',
  async *run({ startServer, quick }) {
    const size = quick ? 5000 : 1_000_000;
    const start = () => startServer({ SETHERION_RATE_LIMIT: '0' });
    const shopOf = async (records: number) => openShop(await start(), records);
    const [large, small] = await Promise.all([shopOf(size), shopOf(1000)]);

    // In turns, so that a busy moment of the machine slows both. The first half warms up.
    const times: [number, number][] = [];
    for (const [at, url] of large.entries()) times.push([await timePage(url), await timePage(small[at] as URL)]);
    const [many, few] = ([0, 1] as const).map((side) =>
      percentile(
        times.slice(times.length / 2).map((pair) => pair[side]),
        0.5,
      ),
    ) as [number, number];
    yield {
      measure: `A page from ${size.toLocaleString('en')} records, beside 1,000`,
      ours: milliseconds(many),
      baseline: milliseconds(few),
      ratio: `${(many / few).toFixed(2)}×`,
      target: { text: 'At most 3×', met: many <= 3 * few },
    };

    const child = spawn(process.execPath, [join(import.meta.dirname, '../bare-hono.ts')], {
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    await using _ = adopt(child);
    const bareUrl = new URL(`http://127.0.0.1:${Number(String(await once(child.stdout, 'data')))}/`);
    const reads: number[] = [];
    const bareReads: number[] = [];
    for (let round = 0; round < (quick ? 1 : 5); round++) {
      reads.push(await rateOf(large, quick ? 1 : 3));
      bareReads.push(await rateOf([bareUrl], quick ? 1 : 3));
    }
    const [ours, bare] = [percentile(reads, 0.5), percentile(bareReads, 0.5)];
    yield {
      measure: 'Such pages, beside a bare Hono route',
      ours: perSecond(ours),
      baseline: perSecond(bare),
      ratio: `${(ours / bare).toFixed(3)}×`,
      target: { text: 'At least 0.1×', met: ours >= bare / 10 },
    };
  },
};
