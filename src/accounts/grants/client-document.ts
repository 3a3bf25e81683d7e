import { fetchClientMetadataResource } from '@better-auth/cimd/node';
import { APIError } from 'better-auth/api';
import { isObject, parseJson } from '../../core/json.ts';
import { limits } from '../../core/limits.ts';
import { usedMetadata } from './client-metadata.ts';

const mostKilobytes = 16;

/** The plugin reports whatever its transport throws as a network error, but passes on this one from a body. */
function refusedDocument(cause: string, headers: Headers): Response {
  const error = new APIError('BAD_REQUEST', { error: 'invalid_client', error_description: `its document is ${cause}` });
  return new Response(new ReadableStream({ start: (body) => body.error(error) }), { headers });
}

async function download(address: string | URL | Request, init?: RequestInit): Promise<Response> {
  // The address becomes the client's id, which must fit in an entry of a Postgres index.
  const { addressCharacters } = limits.oauth;
  if (new Request(address).url.length > addressCharacters) {
    const cause = `at an address of over ${addressCharacters} characters`;
    return refusedDocument(cause, new Headers({ 'content-type': 'application/json' }));
  }
  // This transport resolves the name once, refuses all but public addresses, and follows no redirect.
  const response = await fetchClientMetadataResource(address, init);
  const { status } = response;
  const headers = new Headers(response.headers);
  headers.delete('content-length');
  if (status !== 200) {
    await response.body?.cancel();
    return new Response(null, { status, headers });
  }
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of response.body ?? []) {
    bytes += chunk.length;
    if (bytes > mostKilobytes * 1024) return refusedDocument(`over ${mostKilobytes} KB`, headers);
    chunks.push(chunk);
  }
  let document: unknown;
  try {
    document = parseJson(Buffer.concat(chunks));
  } catch {
    return refusedDocument('not JSON', headers);
  }
  const used = isObject(document) ? { client_id: document.client_id, ...usedMetadata(document) } : null;
  return new Response(JSON.stringify(used), { headers });
}

/** A Client ID Metadata Document, cut down to what we use. */
export function fetchClientDocument(address: string | URL | Request, init?: RequestInit): Promise<Response> {
  return new Promise((resolve, reject) => {
    // The plugin's time limit must also hold during a name lookup, which cannot be aborted.
    init?.signal?.addEventListener('abort', reject);
    download(address, init).then(resolve, reject);
  });
}
