export const checks = [
  'no acknowledged write is lost',
  'no edit lands twice',
  'every run reaches done',
  'no visitor gets a half-published app',
  'servers stay up',
  'work of every kind got done',
] as const;

export type Check = (typeof checks)[number];

type Section = 'Faults' | 'Acknowledged' | 'Not acknowledged' | 'Audited' | 'Errors logged';

const shownViolations = 5;
const errorLevel = /^\{"level":(50|60|"error"|"fatal")/;

export type Report = ReturnType<typeof createReport>;

export function createReport() {
  const sections = new Map<Section, Map<string, number>>();
  const violations: { check: Check; detail: string }[] = [];

  function count(section: Section, name: string, more = 1): void {
    const counts = sections.get(section) ?? new Map<string, number>();
    sections.set(section, counts.set(name, (counts.get(name) ?? 0) + more));
  }

  return {
    violations,
    count,
    counted: (section: Section, name: string) => sections.get(section)?.get(name) ?? 0,
    violation(check: Check, detail: string): void {
      violations.push({ check, detail });
    },
    /** Takes a line of a server's log. */
    logged(line: string): void {
      if (errorLevel.test(line)) count('Errors logged', /"message":"(.{0,80}?)(?:"|$)/.exec(line)?.[1] ?? 'other');
    },
    /** A run that was cut short has passed nothing. */
    lines(isComplete: boolean): string[] {
      const counts = [...sections].flatMap(([section, named]) => [
        section,
        ...[...named.keys()].sort().map((name) => `${String(named.get(name)).padStart(8)}  ${name}`),
      ]);
      const verdicts = checks.flatMap((check) => {
        const found = violations.filter((violation) => violation.check === check);
        if (found.length === 0) return isComplete ? `  passed  ${check}` : [];
        const details = found.slice(0, shownViolations).map(({ detail }) => `          ${detail}`);
        return [`  FAILED  ${check} (${found.length})`, ...details];
      });
      return [...counts, 'Checks', ...verdicts];
    },
  };
}
