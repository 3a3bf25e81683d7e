import { type IncomingHttpHeaders, type IncomingMessage, request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { brotliDecompressSync } from 'node:zlib';

/** A request to loopback under the address's host name, which `fetch` cannot resolve for an app. */
export async function send(
  url: URL,
  headers: Record<string, string>,
  body?: string,
): Promise<{ text: string; headers: IncomingHttpHeaders }> {
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const target = { host: '127.0.0.1', port: url.port, path: url.pathname + url.search };
    const allHeaders = { host: url.host, 'accept-encoding': 'br', ...headers };
    request({ ...target, method: body ? 'POST' : 'GET', headers: allHeaders }, resolve)
      .on('error', reject)
      .end(body);
  });
  const bytes = await buffer(response);
  const text = String(response.headers['content-encoding'] === 'br' ? brotliDecompressSync(bytes) : bytes);
  const status = response.statusCode;
  if (status !== 200) throw Object.assign(new Error(`${url.pathname} answered ${status}: ${text}`), { status });
  return { text, headers: response.headers };
}
