import { createSocket } from 'node:dgram';
import { once } from 'node:events';

function readQuestion(query) {
  const labels = [];
  let at = 12;
  for (; query[at] > 0; at += query[at] + 1) labels.push(query.toString('latin1', at + 1, at + 1 + query[at]));
  return { name: labels.join('.').toLowerCase(), question: query.subarray(12, at + 5) };
}

function txtRecord(value) {
  const data = Buffer.concat([value].flat().map((chunk) => Buffer.from([chunk.length, ...Buffer.from(chunk)])));
  // A pointer to the question's name, type TXT, class IN, and an hour to live.
  return Buffer.from([0xc0, 12, 0, 16, 0, 1, 0, 0, 14, 16, 0, data.length, ...data]);
}

/** A DNS server on loopback. `txt` maps a name to its values (each text, or a list of chunks), or to 'fail'. */
export async function startDns() {
  const txt = new Map();
  const asked = [];
  const socket = createSocket('udp4').on('message', (query, { port, address }) => {
    const { name, question } = readQuestion(query);
    asked.push(name);
    const values = txt.get(name);
    const answers = Array.isArray(values) ? values.map(txtRecord) : [];
    const code = values === 'fail' ? 2 : values ? 0 : 3;
    const header = Buffer.from([query[0], query[1], 0x81, 0x80 | code, 0, 1, 0, answers.length, 0, 0, 0, 0]);
    socket.send(Buffer.concat([header, question, ...answers]), port, address);
  });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  const env = { SETHERION_DNS_SERVERS: `127.0.0.1:${socket.address().port}` };
  return { txt, asked, env, close: () => socket.close() };
}
