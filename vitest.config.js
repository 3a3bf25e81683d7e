import { defineConfig } from 'vitest/config';

const serverTests = 'test/server/**/*.test.js';
const installTests = 'test/install/**/*.test.js';
const server = { include: [serverTests], globalSetup: 'scripts/build-studio.js' };
const project = (name, test) => ({ extends: true, test: { name, ...test } });

export default defineConfig({
  test: {
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: 3,
    projects: [
      project('parts', { include: ['test/**/*.test.js'], exclude: [serverTests, installTests] }),
      project('sqlite', { ...server, exclude: ['test/server/cluster/**', 'test/server/queue/nodes.test.js'] }),
      ...(process.env.TEST_POSTGRES_URL ? [project('postgres', { ...server, env: { TEST_ENGINE: 'postgres' } })] : []),
      // These need the registry and take minutes, so they are asked for, and run last.
      ...(process.env.TEST_INSTALL
        ? [project('install', { include: [installTests], testTimeout: 600_000, sequence: { groupOrder: 1 } })]
        : []),
    ],
  },
});
