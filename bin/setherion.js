#!/usr/bin/env node
if (Number.parseInt(process.versions.node, 10) < 24) {
  console.error(
    `Setherion needs Node 24, and this is Node ${process.versions.node}: install it from https://nodejs.org.`,
  );
  process.exit(1);
}
(await import('node:module')).enableCompileCache();
await import('../dist/cli/main.js');
