import { createServer } from 'node:http';
import sirv from 'sirv';
import { listen } from '../../src/server/listen.ts';

console.log(await listen(createServer(sirv(process.argv[2], { etag: true, gzip: true })), '127.0.0.1', 0));
