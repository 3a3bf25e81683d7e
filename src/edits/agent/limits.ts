/** What keeps one edit from costing or taking without end. */
export const defaultLimits = {
  /** Answers from the model. */
  steps: 40,
  /** Read and written, over all answers. */
  tokens: 2_000_000,
  /** Characters of conversation, past which its oldest part is dropped. */
  room: 400_000,
  /** Of work: time in which the server was down does not count. */
  totalMs: 15 * 60_000,
  /** Times that a finished turn is handed back with the draft's problems. */
  repairs: 3,
  /** Times that the model is asked again after a reply that could not be used. */
  unusableReplies: 2,
  /** Requests to one model for one answer. */
  attempts: 3,
  /** The first pause between attempts; it doubles. */
  retryMs: 1000,
  /** A service that asks for a longer pause than this counts as down. */
  longestPauseMs: 30_000,
  /** Silence after which a request counts as stalled. Reasoning and local models can be quiet for minutes. */
  stallMs: 180_000,
  /** In code points. */
  summaryLength: 2000,
};

export type Limits = typeof defaultLimits;
