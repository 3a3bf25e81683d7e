import type { ModelMessage } from 'ai';
import type { Usage } from '../types.ts';

/** All that an edit remembers from one step to the next. It is plain JSON, and holds no key. */
export interface AgentState {
  messages: ModelMessage[];
  usage: Usage;
  repairs: number;
  unusableReplies: number;
}

export type Ending = { ok: true; summary: string } | { ok: false; reason: string };
