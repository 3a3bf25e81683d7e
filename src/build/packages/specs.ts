import satisfies from 'semver/functions/satisfies.js';
import validRange from 'semver/ranges/valid.js';

/** A package of the registry, and a range of its versions or a tag. */
export interface Spec {
  name: string;
  range: string;
}

export const isPackageName = (name: string) =>
  name.length <= 214 && /^(@[a-z\d][\w.-]*\/)?(?!node_modules$)[a-z\d][\w.-]*$/i.test(name);

const isRange = (range: string) => validRange(range, true) !== null;

/** Nothing for a specifier that leads anywhere but to the registry: git, a file, a URL or a workspace. */
export function parseSpec(key: string, text: unknown): Spec | undefined {
  if (typeof text !== 'string') return undefined;
  const alias = /^npm:(@?[^@]+)(?:@(.*))?$/.exec(text.trim());
  const name = alias?.[1] ?? key;
  const range = (alias ? alias[2] : text)?.trim() || '*';
  const isPlain = /^[\w\s^~<>=*|+-][\w\s^~<>=*|+.-]*$/.test(range) && !/\.(tgz|tar|gz)$/i.test(range);
  if (!isPackageName(key) || !isPackageName(name) || !isPlain) return undefined;
  return isRange(range) || /^[\w.-]+$/.test(range) ? { name, range } : undefined;
}

/** A tag, such as `latest`, agrees with whichever version it once gave. */
export function agrees(spec: Spec | undefined, found: { name: string; version: string } | undefined): boolean {
  if (!spec || spec.name !== found?.name) return false;
  return !isRange(spec.range) || spec.range === '*' || satisfies(found.version, spec.range, true);
}

export function exactly(key: string, { name, version }: { name: string; version: string }): string {
  return key === name ? version : `npm:${name}@${version}`;
}

export const packageNameOf = (specifier: string) => specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
