import { MIMEType } from 'node:util';
import { limits } from '../../core/limits.ts';
import { Refusal } from '../../core/refusal.ts';

/** One for each field, and `$data`. */
const mostParts = limits.app.fieldsInCollection + 1;

/** Parsing holds up the server, and a request has room for half a million empty parts. */
function refuseManyParts(bytes: Buffer, boundary: string): void {
  const divider = `--${boundary}`;
  let parts = 0;
  for (let at = bytes.indexOf(divider); at !== -1; at = bytes.indexOf(divider, at + divider.length)) {
    if (parts++ <= mostParts) continue;
    throw new Refusal('too_large', `The form has over ${mostParts} parts: send "$data", and one for each file.`);
  }
}

export async function parseForm(bytes: Buffer<ArrayBuffer>, contentType: string): Promise<FormData> {
  try {
    const type = new MIMEType(contentType);
    refuseManyParts(bytes, type.params.get('boundary') ?? '');
    return await new Response(bytes, { headers: { 'content-type': String(type) } }).formData();
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal('invalid_input', 'The form cannot be read: send a FormData, and leave its Content-Type unset.');
  }
}
