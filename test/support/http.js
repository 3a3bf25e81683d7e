import { request } from 'node:http';
import { buffer } from 'node:stream/consumers';

/**
 * One request exactly as given, to the server on loopback whatever host the address names.
 * `fetch` would add headers, decompress, and fail to resolve names under localhost.
 * @param {string | URL} address
 * @param {{ method?: string, headers?: object, body?: string | Buffer, port?: number, path?: string }} [options]
 */
export function send(address, { method = 'GET', headers = {}, body, port, path } = {}) {
  const url = new URL(address);
  const target = { host: '127.0.0.1', port: port ?? url.port, path: path ?? url.pathname + url.search };
  return new Promise((resolve, reject) => {
    request({ ...target, method, headers: { host: url.host, ...headers } }, (response) => {
      buffer(response).then((bytes) => {
        const text = bytes.toString();
        resolve({
          status: response.statusCode,
          headers: response.headers,
          bytes,
          text,
          get json() {
            return JSON.parse(text);
          },
        });
      }, reject);
    })
      .on('error', reject)
      .end(body);
  });
}
