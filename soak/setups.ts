import { randomUUID } from 'node:crypto';
import { startNginx } from './nginx.ts';
import { type Launch, type Node, startNode } from './node.ts';
import { freePort, isHealthy } from './ports.ts';
import { startPostgres } from './postgres.ts';
import type { Random } from './random.ts';
import { comesTrue } from './waiting.ts';

export interface Installation {
  url: string;
  port: number;
  nodes: [Node, ...Node[]];
  /** Causes the next fault, and gives its name once it is over. */
  strike(random: Random): Promise<string>;
  /** Resolves once no fault is left going on. */
  calm(): Promise<void>;
}

export type Setup = (launch: Launch, stack: AsyncDisposableStack) => Promise<Installation>;

/** Long enough for the other nodes to take over its edits, which it then wakes up still holding. */
const freezeMilliseconds = 50_000;
const faultsBetweenFreezes = 30;

async function kill(node: Node): Promise<string> {
  await node.restart('SIGKILL');
  return 'server killed';
}

async function pause(node: Node, random: Random): Promise<string> {
  await node.pause(random.between(200, 2000));
  return 'server paused';
}

const sqlite: Setup = async (launch, stack) => {
  const port = await freePort();
  const url = `http://localhost:${port}`;
  const node = stack.use(await startNode(url, port, launch));
  return { url, port, nodes: [node], strike: (random) => random.pick([kill, pause])(node, random), async calm() {} };
};

const cluster: Setup = async (launch, stack) => {
  const postgres = stack.use(await startPostgres());
  const port = await freePort();
  const url = `http://localhost:${port}`;
  const settings = { ...launch.settings, SETHERION_DATABASE_URL: postgres.url, SETHERION_SECRET: randomUUID() };
  const start = async () => stack.use(await startNode(url, await freePort(), { ...launch, settings }));
  const nodes = await Promise.all([start(), start(), start()]);
  const nodePorts = nodes.map((node) => node.port);
  stack.use(await startNginx(port, nodePorts));
  if (!(await comesTrue(10, () => isHealthy(url, port)))) throw new Error('nginx did not start.');

  let struck = 0;
  let frozen: Node | undefined;
  let thawed = Promise.resolve();

  async function freeze(node: Node): Promise<string> {
    await thawed;
    frozen = node;
    thawed = node.pause(freezeMilliseconds).then(() => {
      frozen = undefined;
    });
    return `server frozen for ${freezeMilliseconds / 1000} s`;
  }

  async function restartPostgres(_node: Node, random: Random): Promise<string> {
    const mode = random.pick(['fast', 'immediate'] as const);
    await postgres.restart(mode);
    return mode === 'fast' ? 'Postgres restarted' : 'Postgres crashed';
  }

  return {
    url,
    port,
    nodes,
    strike(random) {
      const node = random.pick(nodes.filter((each) => each !== frozen));
      if (++struck % faultsBetweenFreezes === 3) return freeze(node);
      return random.pick([kill, kill, pause, pause, restartPostgres])(node, random);
    },
    calm: () => thawed,
  };
};

export const setups = { sqlite, cluster };
