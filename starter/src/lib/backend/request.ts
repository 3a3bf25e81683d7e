/** `message` is a sentence that can be shown as it is. `status` is 0 when the server was not reached. */
export class BackendError extends Error {
  code: string;
  status: number;

  constructor(message: string, code: string, status: number) {
    super(message);
    this.name = 'BackendError';
    this.code = code;
    this.status = status;
  }
}

/** Whether the same request may well work a little later. */
export const isPassing = ({ status }: BackendError) => status === 0 || status === 429 || status >= 500;

export interface Sending {
  method?: string;
  body?: object;
  signal?: AbortSignal;
}

function serverUrl(): string {
  const named = document.querySelector<HTMLMetaElement>('meta[name="setherion-backend"]')?.content;
  return (named || import.meta.env.VITE_BACKEND_URL || '').replace(/\/+$/, '');
}

function unreachable(): never {
  throw new BackendError('The server could not be reached. Check your connection, and try again.', 'unreachable', 0);
}

export async function send(path: string, token: string | null, { method, body, signal }: Sending = {}) {
  const isJson = body !== undefined && !(body instanceof FormData);
  const response = await fetch(`${serverUrl()}/_api/${path}`, {
    method,
    signal,
    headers: {
      ...(token && { authorization: `Bearer ${token}` }),
      ...(isJson && { 'content-type': 'application/json' }),
    },
    body: isJson ? JSON.stringify(body) : (body as FormData | undefined),
  }).catch(unreachable);
  if (response.ok) return response;
  const refusal = await response.json().catch(() => null);
  const message = refusal?.error ?? `The server answered with status ${response.status}. Try again.`;
  throw new BackendError(message, refusal?.code ?? 'failed', response.status);
}

export const bodyOf = <Body>(response: Response): Promise<Body> => response.json().catch(unreachable);
