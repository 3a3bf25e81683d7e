import { parse as parseRange } from 'range-parser';

/** range-parser's code for a range that lies outside the file. */
const unsatisfiable = 2;

/** The content, or the part that was asked for: Safari plays no audio or video from a server that ignores ranges. */
export function bytesResponse(request: Request, content: Uint8Array, tag: string, given: Record<string, string>) {
  const headers = { ...given };
  const range = request.headers.get('range');
  const bytes = content.byteLength;
  let body = content;
  let status = 200;

  const asked = range && (request.headers.get('if-range') ?? tag).includes(tag) ? parseRange(bytes, range) : undefined;
  if (asked?.type === 'bytes' && asked.code === unsatisfiable && asked.ranges.length === 0) {
    return new Response(null, { status: 416, headers: { 'content-range': `bytes */${bytes}` } });
  }
  if (asked?.type === 'bytes' && asked.ranges.length === 1 && asked.ranges[0]) {
    const { start, end } = asked.ranges[0];
    headers['content-range'] = `bytes ${start}-${end}/${bytes}`;
    body = content.subarray(start, end + 1);
    status = 206;
  }
  headers['content-length'] = String(body.byteLength);
  return new Response(request.method === 'HEAD' ? null : (body as Uint8Array<ArrayBuffer>), { status, headers });
}
