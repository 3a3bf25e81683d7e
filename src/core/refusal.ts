/** Every way to say no, with the HTTP status that REST gives it. */
export const refusalStatus = {
  invalid_input: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  method_not_allowed: 405,
  conflict: 409,
  edit_running: 409,
  stale_version: 409,
  wider_access: 409,
  over_quota: 409,
  too_large: 413,
  change_refused: 422,
  not_working: 422,
  rate_limited: 429,
  internal: 500,
  no_model: 503,
  unavailable: 503,
  disk_full: 507,
} as const;

export type RefusalCode = keyof typeof refusalStatus;

/** Facts that a program can act on without parsing the sentence. */
export interface RefusalDetails {
  runId?: string;
  retryAfterSeconds?: number;
  /** Which of a call's changes was refused, from 0. */
  index?: number;
}

/** A failure that someone can act on. Its message is shown as it is: the cause, then the next step. */
export class Refusal extends Error {
  readonly code: RefusalCode;
  readonly details: RefusalDetails;

  constructor(code: RefusalCode, message: string, details: RefusalDetails = {}) {
    super(message);
    this.code = code;
    this.details = details;
  }
}
