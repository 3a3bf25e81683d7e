import { request } from '../../api/request.ts';

/** Asks what an upload link is for or, with a picture, uses it. */
export function requestByLink<Result>(token: string, picture?: Blob): Promise<Result> {
  const authorization = `Bearer ${encodeURIComponent(token)}`;
  return request(picture ? 'POST' : 'GET', '/api/v1/upload', picture, { authorization });
}
