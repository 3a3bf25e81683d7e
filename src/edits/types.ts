import type { ModelSettings } from '../core/model-settings.ts';
import type { Problem } from '../core/problem.ts';

/** One of the public file tools, bound to a run's draft. */
export interface AgentTool {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
  /** Resolves to the result's JSON, or throws a `Refusal` whose sentence is for the model. */
  call(input: unknown): Promise<object>;
}

export interface AgentTask {
  instruction: string;
  projectName: string;
  /** The project's standing notes. */
  knowledge: string;
  /** The guide's overview: how to write an app here. */
  guide: string;
  /** The draft's files as the edit starts. */
  files: { path: string; bytes: number }[];
  /** A text file of the draft, or undefined for a binary one. */
  readText(path: string): Promise<string | undefined>;
  tools: AgentTool[];
  /** What keeps the draft from landing. Empty when it works, or when nothing was changed. */
  verify(): Promise<Problem[]>;
}

export interface Usage {
  /** The model that gave the last answer. */
  model: string;
  modelCalls: number;
  inputTokens: number;
  cachedInputTokens: number;
  outputTokens: number;
}

export interface AgentOptions {
  model: ModelSettings;
  signal: AbortSignal;
}

/** A failure's `reason` is a sentence with the cause and the next step. */
export type AgentOutcome = { ok: true; summary: string; usage: Usage } | { ok: false; reason: string; usage: Usage };
