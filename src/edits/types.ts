import type { ModelSettings } from '../core/model-settings.ts';
import type { Problem } from '../core/problem.ts';
import type { AgentState } from './agent/state.ts';

/** One of the public file tools, bound to a run's draft. */
export interface AgentTool {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
  /** Resolves to the result's JSON, or throws a `Refusal` whose sentence is for the model. */
  call(input: unknown): Promise<object>;
}

/** What the server saw for itself. Nothing in it comes from the model's word. */
export interface Checks {
  build: 'passed' | 'failed' | 'not-run';
  browser: 'passed' | 'failed' | 'not-run';
  /** Why the browser check was not run. */
  reason?: string;
  routes: string[];
  notChecked: { path: string; reason: string }[];
  fixes: Problem[];
}

export type RunEvent =
  | { type: 'step'; step: number; model: string }
  | { type: 'text'; text: string }
  | { type: 'files'; paths: string[] }
  | ({ type: 'checks'; problems: Problem[] } & Checks);

export interface EarlierEdit {
  instruction: string;
  summary: string;
  changedFiles: string[];
}

/** What a person clicked in the preview. `path` is the page's address. */
export interface PointedElement {
  tag: string;
  text: string;
  selector: string;
  classes: string;
  path: string;
}

export interface AgentPicture {
  name: string;
  mediaType: string;
  size?: { width: number; height: number };
  base64: string;
  /** Whether its kind and size let a model look at it. */
  isVisible: boolean;
  /** Where it is in the draft, if it is an asset. */
  path?: string;
}

export interface AgentTask {
  instruction: string;
  pictures?: AgentPicture[];
  /** What the instruction is about, with the places where it is most likely written. */
  element?: PointedElement & { sources: { path: string; line: number }[] };
  projectId: string;
  projectName: string;
  /** The project's standing notes. */
  knowledge: string;
  /** The guide's overview: how to write an app here. */
  guide: string;
  /** The last few that succeeded, newest first. */
  earlierEdits: EarlierEdit[];
  /** The draft's files as the attempt starts. */
  files: { path: string; bytes: number }[];
  /** A text file of the draft, or undefined for a binary one. */
  readText(path: string): Promise<string | undefined>;
  tools: AgentTool[];
  /** What keeps the draft from landing. Empty when it works, or when nothing was changed. */
  verify(): Promise<Problem[]>;
  /** Those that the model changed. */
  changedFiles(): string[];
  report(event: RunEvent): void;
  /** The sentence to end with, if the account may ask a model for nothing more. */
  budgetSpent(): Promise<string | undefined>;
  spend(tokens: number): Promise<void>;
  /** Stores the state together with the draft, for a later attempt to go on from. */
  save(state: AgentState): Promise<void>;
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
  resumeFrom?: AgentState;
}

/** A failure's `reason` is a sentence with the cause and the next step. */
export type AgentOutcome = { ok: true; summary: string; usage: Usage } | { ok: false; reason: string; usage: Usage };
