// Starts one nginx worker on the folder, and stops it with this process.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { listen } from '../../src/server/listen.ts';

const folder = String(process.argv[2]);
const placeholder = createServer();
const port = await listen(placeholder, '127.0.0.1', 0);
await once(placeholder.close(), 'close');

const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`);
writeFileSync(
  join(folder, 'nginx.conf'),
  `daemon off; master_process off; pid nginx.pid; events {}
  http {
    ${temporary.join(' ')}
    access_log off; sendfile on; tcp_nopush on; keepalive_requests 1000000; open_file_cache max=100;
    types { text/html html; text/javascript js; }
    server { listen 127.0.0.1:${port}; root .; gzip_static on; gzip_vary on; }
  }`,
);
const nginx = spawn('nginx', ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], { stdio: ['ignore', 2, 2] });
nginx.on('exit', () => process.exit());
process.on('SIGTERM', () => nginx.kill());
while (!(await fetch(`http://127.0.0.1:${port}/`).catch(() => false))) await setTimeout(20);
console.log(port);
