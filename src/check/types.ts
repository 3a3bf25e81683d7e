import type { Frame } from '../core/problem.ts';

export type AppHandler = (request: Request) => Promise<Response>;

export const devices = ['desktop', 'phone'] as const;

export type Step = { click: string } | { fill: string; value: string };

export interface VisitRequest {
  /** Answers every request to the app's own origin. */
  handle: AppHandler;
  /** Starts with a slash. */
  path: string;
  device?: (typeof devices)[number];
  steps?: Step[];
  /** What the app's `localStorage` starts with. Asked for when the visit's turn has come. */
  storage?: () => Promise<Record<string, string>>;
  outline?: boolean;
  picture?: 'screenshot' | 'thumbnail';
  signal: AbortSignal;
}

export interface Fault {
  message: string;
  /** Innermost first. */
  frames: Frame[];
}

export interface Visit {
  faults: Fault[];
  /** Why the visit says nothing for or against the page that was asked for. */
  notChecked?: string;
  consoleErrors: string[];
  finalPath: string;
  /** The step that could not be taken, and why. The later ones were left out. */
  stepError?: string;
  outline?: string;
  /** A JPEG. */
  picture?: Uint8Array;
}

/** The browser could not do its part, which is no verdict on the app. */
export interface NotRun {
  notRun: string;
}

export interface Checker {
  /** Rejects only when the signal aborts. */
  visit(request: VisitRequest): Promise<Visit | NotRun>;
  close(): Promise<void>;
}
