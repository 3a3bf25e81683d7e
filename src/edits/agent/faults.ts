import { APICallError, StreamProviderError } from 'ai';
import { clip } from '../../core/text.ts';

/** Why a request to a model gave no answer. */
export interface Fault {
  /** Completes "The model X …". */
  cause: string;
  advice: string;
  retryable: boolean;
  retryAfterMs?: number;
  /** The conversation does not fit the model's context. */
  tooLong?: true;
  refusedPictures?: true;
}

const tryLater = 'Try again later, or add another model to SETHERION_MODEL.';
const checkAddress = 'Check that the service is running at SETHERION_MODEL_URL, then try again.';

export const stalled: Fault = { cause: 'stopped answering', advice: tryLater, retryable: true };
export const brokenOff: Fault = { cause: 'broke off its answer', advice: checkAddress, retryable: true };

/** No status or code for this is shared among providers and local servers, so their wording is all there is. */
const tooLong =
  /context[ _](length|window|size|limit)|(prompt|input) (is )?too long|maximum (prompt length|model length)|token count.{0,40}exceeds|tokens.{0,60}must be <=/i;

/** The same goes for a model that reads only text. Some of their servers just fail to parse a message in parts. */
const noPictures = /image|vision|multi-?modal|content.{0,20}(must be|expected|should be).{0,12}string/i;

function adviceFor(status: number, message: string): string {
  // Google answers a wrong key with 400.
  if (status === 401 || status === 403 || /api key/i.test(message)) return 'Check SETHERION_MODEL_KEY.';
  if (status === 402 || status === 429) return `Check the quota of SETHERION_MODEL_KEY. ${tryLater}`;
  if (status >= 500) return tryLater;
  return 'Check SETHERION_MODEL, SETHERION_MODEL_PROVIDER and SETHERION_MODEL_URL.';
}

/** `Retry-After` holds either seconds or a date. */
function retryAfterMs(header: string | undefined): number | undefined {
  if (!header) return undefined;
  const ms = Number.isNaN(Number(header)) ? Date.parse(header) - Date.now() : Number(header) * 1000;
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}

/** Services and HTTP clients repeat a key that they refuse, whole or with its middle starred out. */
function quote(message: string, key: string | undefined): string {
  const hidden = (key ? message.replaceAll(key, '[key]') : message).replace(/[\w-]{0,20}\*{3,}[\w-]*/g, '[key]');
  return `"${clip(hidden.replace(/\s+/g, ' ').trim(), 300)}"`;
}

export function faultOf(error: unknown, key: string | undefined, sentPictures = false): Fault {
  const isHttp = APICallError.isInstance(error);
  if (!isHttp && !StreamProviderError.isInstance(error)) {
    // What fetch throws, before it connects, at a key or address that HTTP cannot carry. Its message may hold either.
    if (!(error instanceof TypeError) || error.message === 'terminated') return brokenOff;
    const advice = 'Check SETHERION_MODEL_KEY and SETHERION_MODEL_URL for stray characters.';
    return { cause: 'could not be sent a request', advice, retryable: false };
  }
  const { statusCode: status, message } = error;
  const said = quote(message, key?.trim());
  if (status === 413 || (status !== 429 && tooLong.test(`${message} ${isHttp ? error.responseBody : ''}`))) {
    const advice = 'Give the model a larger context, or change SETHERION_MODEL.';
    return { cause: `has too small a context for this edit (${said})`, advice, retryable: false, tooLong: true };
  }
  // An error that repeats the model's id, such as llama3.2-vision, says nothing about pictures.
  const wording = message.replace(/[\w.:/]+-vision\S*/gi, '');
  if (sentPictures && [400, 404, 415, 422, 500].includes(status ?? 400) && noPictures.test(wording)) {
    const advice = 'Send the instruction without them, or choose a model that can look at pictures.';
    return { cause: `does not take the attached pictures (${said})`, advice, retryable: false, refusedPictures: true };
  }
  if (status === undefined) {
    return isHttp
      ? { cause: `could not be reached (${said})`, advice: checkAddress, retryable: true }
      : { cause: `broke off its answer (${said})`, advice: tryLater, retryable: true };
  }
  if (status < 300) return brokenOff;
  return {
    cause: `answered with HTTP ${status} (${said})`,
    advice: adviceFor(status, message),
    retryable: error.isRetryable,
    retryAfterMs: isHttp ? retryAfterMs(error.responseHeaders?.['retry-after']) : undefined,
  };
}
