/** Postgres refuses a payload of 8,000 bytes. This leaves room for the heading. */
const partLength = 7900;

const nonAscii = /[\u007f-\uffff]/g;

/** In ASCII a character is a byte whatever the database's encoding, and a text can be cut anywhere. */
const asciiJson = (value: unknown) =>
  JSON.stringify(value).replace(nonAscii, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** A message of any size as payloads, each headed by how many follow. They are to be sent in one transaction. */
export function toPayloads(message: unknown): string[] {
  const text = asciiJson(message);
  const length = Math.ceil(text.length / partLength);
  return Array.from(
    { length },
    (_, index) => `${length - index - 1} ${text.slice(index * partLength, (index + 1) * partLength)}`,
  );
}

/** Postgres delivers one transaction's payloads in order and with no other's between them. */
export function createPayloadReader<Message>(onMessage: (message: Message) => void): (payload: string) => void {
  let parts: string[] = [];
  return (payload) => {
    parts.push(payload.slice(payload.indexOf(' ') + 1));
    if (!payload.startsWith('0 ')) return;
    const text = parts.join('');
    parts = [];
    onMessage(JSON.parse(text));
  };
}
