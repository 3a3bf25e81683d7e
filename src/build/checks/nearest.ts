import { posix } from 'node:path';
import { distance } from 'fastest-levenshtein';

const wordsOf = (name: string) => (name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).map((word) => word.toLowerCase());

/** Lucide has each icon three times: `Car`, `CarIcon` and `LucideCar`. */
const withoutAffix = (name: string) => name.replace(/^Lucide(?=.)|(?<=.)Icon$/, '');

/** Lower is nearer. A slip of the keys comes before a shared word; what has neither is infinitely far. */
function remoteness(wanted: string, name: string): number {
  const edits = distance(wanted.toLowerCase(), name.toLowerCase()) / Math.max(wanted.length, name.length);
  if (edits <= 0.25) return edits;
  const [words, others] = [wordsOf(wanted), wordsOf(name)];
  const shared = words.filter((word) => others.includes(word)).length / words.length;
  if (shared > 0) return 2 - shared + edits / 10;
  return edits <= 0.4 ? 2 + edits : Infinity;
}

function best(candidates: string[], score: (candidate: string) => number): string[] {
  return candidates
    .sort()
    .map((candidate) => ({ candidate, score: score(candidate) }))
    .filter(({ score }) => score < Infinity)
    .sort((a, b) => a.score - b.score)
    .slice(0, 3)
    .map(({ candidate }) => candidate);
}

export function nearestNames(wanted: string, names: ReadonlySet<string>): string[] {
  const distinct = [...names].filter((name) => name === withoutAffix(name) || !names.has(withoutAffix(name)));
  return best(distinct, (name) => remoteness(withoutAffix(wanted), name));
}

/** By the file's name first, so that a file in another folder is found. */
export function nearestFiles(wanted: string, paths: string[]): string[] {
  const nameOf = (path: string) => posix.parse(path.replace(/\/index\.\w+$/, '')).name;
  return best(paths, (path) => remoteness(nameOf(wanted), nameOf(path)) + distance(wanted, path) / 1000);
}
