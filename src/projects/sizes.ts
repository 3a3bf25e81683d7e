import { limits, megabytes } from '../core/limits.ts';
import { Refusal } from '../core/refusal.ts';
import { count, quote } from '../core/text.ts';

export function refuseLargeFile(path: string, bytes: number): void {
  if (bytes <= limits.fileBytes) return;
  throw new Refusal(
    'too_large',
    `${quote(path)} is over the limit of ${megabytes(limits.fileBytes)}: make it smaller.`,
  );
}

export function refuseOversize(files: ReadonlyMap<string, { bytes: number }>): void {
  if (files.size > limits.filesInProject) {
    throw new Refusal(
      'too_large',
      `A project holds at most ${count(limits.filesInProject, 'file')}: delete some first.`,
    );
  }
  if (files.values().reduce((sum, { bytes }) => sum + bytes, 0) > limits.projectBytes) {
    throw new Refusal(
      'too_large',
      `A project holds at most ${megabytes(limits.projectBytes)}: delete some files first.`,
    );
  }
}
