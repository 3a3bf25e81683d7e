import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { callerAt } from '../../support/app-backend.js';
import { startNodes } from '../../support/nodes.js';

/** Nodes for a whole test file. */
export function useNodes(count, env) {
  const cluster = {};
  const endings = [];
  beforeAll(async () => {
    Object.assign(cluster, await startNodes(count, { env, atEnd: (end) => endings.unshift(end) }));
  }, 180_000);
  afterAll(async () => {
    for (const end of endings) await end();
  });
  return cluster;
}

/** A way to the database on which the connection for events can go silent, with no error at either end. */
export async function startProxy(databaseUrl) {
  const target = new URL(databaseUrl);
  const links = new Set();
  let away = false;
  const server = createServer((node) => {
    if (away) return node.destroy();
    const database = connect(target.port, target.hostname);
    const link = { node, database };
    links.add(link);
    node.once('data', (greeting) => {
      link.carriesEvents = greeting.includes('setherion events');
    });
    for (const [from, to] of [
      [node, database],
      [database, node],
    ]) {
      from.on('data', (bytes) => link.silent || to.write(bytes));
      from.on('error', () => {}).on('close', () => link.silent || to.destroy());
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const { node, database } of links) for (const socket of [node, database]) socket.destroy();
  });
  const url = new URL(databaseUrl);
  url.host = `127.0.0.1:${server.address().port}`;
  return {
    url: url.href,
    /** Drops every connection, and takes none until the returned function is called. */
    cut() {
      away = true;
      for (const { node } of links) node.destroy();
      return () => {
        away = false;
      };
    },
    silenceEvents() {
      for (const link of links) link.silent = link.carriesEvents;
    },
  };
}

/** A visitor to an app's backend whose requests go to this node. */
export function visitorAt(node, appUrl) {
  const url = new URL(appUrl);
  url.port = node.port;
  return callerAt(url.origin);
}

export const guestBook = {
  collections: {
    notes: {
      fields: { text: { type: 'text' } },
      access: { read: 'anyone', create: 'anyone' },
      seed: [{ text: 'First' }],
    },
  },
};

/** A published guest book, made through `node`. */
export async function publishGuestBook(node) {
  const project = await node.owner.project();
  const { problems } = await project.write({ 'backend.json': JSON.stringify(guestBook) });
  if (problems.length > 0) throw new Error(JSON.stringify(problems));
  const { url } = await project.call('publish_project', { allow_wider_access: true });
  return { project, url };
}

export const textsIn = (stream) => stream.changes.map(({ record }) => record.text);

export const soon = { timeout: 20_000 };
