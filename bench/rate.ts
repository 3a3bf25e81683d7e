import { connect } from 'node:net';

const connections = 16;

/** Node's own client is slower than a bare route, and would make the baseline look lower than it is. */
function askUntil(deadline: number, port: number, nextRequest: () => string): Promise<number> {
  return new Promise((resolve, reject) => {
    const socket = connect(port, '127.0.0.1').setNoDelay().on('error', reject);
    let answers = 0;
    let awaited = 0;
    socket.on('close', () => resolve(answers)).write(nextRequest());
    socket.on('data', (chunk: Buffer) => {
      if (awaited === 0) {
        const head = chunk.toString('latin1', 0, chunk.indexOf('\r\n\r\n') + 4);
        const [, length] = /^HTTP\/1\.1 200.*content-length: (\d+)/is.exec(head) ?? [];
        if (!length) return void socket.destroy(new Error(`The answer is not a 200 with a length: ${chunk}`));
        awaited = head.length + Number(length);
      }
      awaited -= chunk.length;
      if (awaited > 0) return;
      answers++;
      if (performance.now() < deadline) socket.write(nextRequest());
      else socket.destroy();
    });
  });
}

/** Answers a second to GETs of these addresses in turn, which are on one port of loopback. */
export async function rateOf(urls: URL[], seconds: number): Promise<number> {
  const requests = urls.map(
    ({ pathname, search, host }) => `GET ${pathname}${search} HTTP/1.1\r\nhost: ${host}\r\n\r\n`,
  );
  let sent = 0;
  const nextRequest = () => requests[sent++ % requests.length] as string;
  const start = performance.now();
  const ask = () => askUntil(start + seconds * 1000, Number(urls[0]?.port), nextRequest);
  const answers = await Promise.all(Array.from({ length: connections }, ask));
  return answers.reduce((sum, some) => sum + some) / ((performance.now() - start) / 1000);
}
