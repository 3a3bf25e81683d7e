/** Something wrong in an app, at the place where its author can fix it. */
export interface Problem {
  path: string;
  /** Counted from 1. A problem with a whole file is on line 1. */
  line: number;
  message: string;
}

/** A position in one of a site's files, counted from 1 as in a stack trace. */
export interface Frame {
  path: string;
  line: number;
  column: number;
}

export function describeProblem({ path, line, message }: Problem): string {
  return `${path}:${line}: ${message}`;
}
