import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { adopt, scratchFolder } from '../bench/scratch.ts';

const temporaryPaths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`);

/** One process, so that killing it leaves no workers. No client sticks to a node. */
const configuration = (port: number, nodePorts: number[]) => `
daemon off;
master_process off;
pid nginx.pid;
events { worker_connections 1000; }
http {
  access_log off;
  ${temporaryPaths.join('\n  ')}
  upstream nodes {
    least_conn;
    ${nodePorts.map((nodePort) => `server 127.0.0.1:${nodePort} max_fails=0;`).join('\n    ')}
  }
  server {
    listen 127.0.0.1:${port};
    location / {
      proxy_pass http://nodes;
      proxy_http_version 1.1;
      proxy_set_header Host $http_host;
      proxy_buffering off;
    }
  }
}`;

export async function startNginx(port: number, nodePorts: number[]): Promise<AsyncDisposable> {
  const folder = scratchFolder('nginx');
  writeFileSync(join(folder, 'nginx.conf'), configuration(port, nodePorts));
  const child = spawn('nginx', ['-p', folder, '-c', 'nginx.conf', '-e', 'error.log'], {
    stdio: ['ignore', 'ignore', 'inherit'],
    env: { PATH: [process.env.PATH, '/usr/sbin'].join(delimiter) },
  });
  await once(child, 'spawn');
  return adopt(child);
}
