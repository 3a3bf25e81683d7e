import type { ModelMessage } from 'ai';
import type { Usage } from '../types.ts';
import type { ToolCall } from './tools.ts';

/** All that an edit remembers from one step to the next. It is plain JSON, and holds no key. */
export interface AgentState {
  messages: ModelMessage[];
  usage: Usage;
  repairs: number;
  unusableReplies: number;
  /** Whether the model was told that code in a reply changes nothing. */
  reminded?: true;
  /** Whether the model refused pictures that the edit can do without. */
  blind?: true;
  /** The model's last answer, until it has been acted on. */
  answer?: { text: string; calls: ToolCall[] };
  /** The characters of conversation that the model takes, once it has refused more. */
  room?: number;
  /** Over all attempts, without the time between them. */
  workedMs: number;
}

export type Ending = { ok: true; summary: string } | { ok: false; reason: string };
