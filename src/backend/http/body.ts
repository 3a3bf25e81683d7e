import mime from 'mime';
import { requestCutShort, requestTooLarge } from '../../core/http.ts';
import { isObject, parseJson } from '../../core/json.ts';
import { limits, megabytes } from '../../core/limits.ts';
import { Refusal } from '../../core/refusal.ts';
import { clip, quote } from '../../core/text.ts';
import { Upload } from '../records/upload.ts';
import { parseForm } from './form.ts';

async function readBytes(request: Request, mostBytes: number): Promise<Buffer<ArrayBuffer>> {
  if (Number(request.headers.get('content-length')) > mostBytes) throw requestTooLarge(mostBytes);
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  try {
    // What is over the limit is read and dropped: hanging up would keep the sender from seeing the refusal.
    for await (const chunk of request.body ?? []) {
      bytes += chunk.byteLength;
      if (bytes <= mostBytes) chunks.push(chunk);
      else if (bytes > mostBytes + limits.requestBytes) break;
    }
  } catch {
    throw requestCutShort();
  }
  if (bytes > mostBytes) throw requestTooLarge(mostBytes);
  return Buffer.concat(chunks);
}

function parseObject(bytes: Uint8Array): Record<string, unknown> {
  const value = parseJson(bytes);
  if (isObject(value)) return value;
  throw new Refusal('invalid_input', 'The request body is not a JSON object: send the fields between { and }.');
}

export async function readTexts<Name extends string>(request: Request, ...names: Name[]) {
  const body = parseObject(await readBytes(request, limits.signInRequestBytes));
  const missing = names.find((name) => typeof body[name] !== 'string');
  if (missing)
    throw new Refusal('invalid_input', `The request has no text in ${missing}: send ${names.join(' and ')}.`);
  return body as Record<Name, string>;
}

const unknownType = 'application/octet-stream';

/** A recording's type comes with its codecs, and some senders give no type at all. */
async function uploadOf(file: File): Promise<Upload> {
  if (file.size > limits.app.uploadBytes) {
    const most = megabytes(limits.app.uploadBytes);
    throw new Refusal(
      'too_large',
      `${quote(file.name)} is over the limit of ${most} for a file: choose a smaller one.`,
    );
  }
  const named = file.type.match(/^[\w.+-]{1,100}\/[\w.+-]{1,100}/)?.[0] ?? unknownType;
  const type = named === unknownType ? (mime.getType(file.name) ?? unknownType) : named;
  return new Upload(clip(file.name, limits.pathCharacters), type, await file.bytes());
}

export const isForm = ({ headers }: Request) => /^multipart\/form-data/i.test(headers.get('content-type') ?? '');

/** Lets a refused body arrive, unkept, so that its sender sees the refusal. */
export async function dropBody({ body }: Request): Promise<void> {
  let bytes = 0;
  const write = (chunk: Uint8Array) => {
    bytes += chunk.byteLength;
    if (bytes > limits.requestBytes) throw requestTooLarge(limits.requestBytes);
  };
  await body?.pipeTo(new WritableStream({ write })).catch(() => {});
}

/** A record's fields from JSON, or from a form whose `$data` part is that JSON and whose other parts are files. */
export async function readFields(request: Request): Promise<Record<string, unknown>> {
  if (!isForm(request)) return parseObject(await readBytes(request, limits.app.jsonRequestBytes));

  const type = String(request.headers.get('content-type'));
  const form = await parseForm(await readBytes(request, limits.requestBytes), type);
  const parts = new Map<string, string | File>();
  for (const [name, part] of form) {
    if (parts.has(name)) throw new Refusal('invalid_input', `The form has ${quote(name)} twice: send it once.`);
    parts.set(name, part);
  }
  const data = new Blob([parts.get('$data') ?? '{}']);
  if (data.size > limits.app.jsonRequestBytes) throw requestTooLarge(limits.app.jsonRequestBytes);
  const fields = Object.entries(parseObject(await data.bytes()));
  parts.delete('$data');
  for (const [name, part] of parts) {
    // A file input that was left empty arrives as nothing under no name.
    if (typeof part === 'string' ? part === '' : part.name === '' && part.size === 0) continue;
    if (typeof part === 'string') {
      throw new Refusal('invalid_input', `The part ${quote(name)} is not a file: put it in the JSON part "$data".`);
    }
    fields.push([name, await uploadOf(part)]);
  }
  return Object.fromEntries(fields);
}
