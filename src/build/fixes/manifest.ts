import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { applyEdits, modify, type ParseError, parse } from 'jsonc-parser';
import { isObject } from '../../core/json.ts';
import { packageRoot } from '../../core/package-root.ts';
import { createCache } from '../cache.ts';
import { type BuildContext, report } from '../context.ts';
import { sections } from '../packages/manifest.ts';
import { type Fault, locator } from '../problems.ts';
import type { Rewrite } from './imports.ts';

export const manifestPath = 'package.json';

const starter: Record<string, Record<string, string> | undefined> = JSON.parse(
  readFileSync(join(packageRoot, 'starter', manifestPath), 'utf8'),
);
const manifests = createCache<{ listed: string[]; faults: Fault[] }>(2);

function readManifest(text: string) {
  const errors: ParseError[] = [];
  const manifest = parse(text, errors, { disallowComments: true });
  const refuse = (line: number, message: string) => ({ listed: [], faults: [{ line, message }] });
  if (errors[0])
    return refuse(
      locator(text)(errors[0].offset).line,
      'package.json is not valid JSON. Check the commas, quotes and brackets at or just before this line, and remove any comment.',
    );
  if (!isObject(manifest) || sections.some((section) => section in manifest && !isObject(manifest[section])))
    return refuse(1, 'package.json has the wrong shape. Write it as { "dependencies": { "name": "version" } }.');
  return { listed: sections.flatMap((section) => Object.keys(manifest[section] ?? {})), faults: [] };
}

/** Reports a package.json that cannot be read, and adds to a good one the starter's packages that the app imports. */
export async function checkManifest(context: BuildContext): Promise<Rewrite | undefined> {
  const ref = context.files.get(manifestPath);
  if (!ref) return undefined;
  const { listed, faults } = await manifests(ref.hash, async () => readManifest(await context.text(ref)));
  report(context, manifestPath, faults);
  const missing = [...context.shelf.unlisted].filter((name) => !listed.includes(name)).sort();
  if (faults.length > 0 || missing.length === 0) return undefined;

  let text = await context.text(ref);
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0];
  const formattingOptions = indent ? { insertSpaces: indent[0] === ' ', tabSize: indent.length } : undefined;
  const added: string[] = [];
  for (const name of missing) {
    const section = sections.find((candidate) => starter[candidate]?.[name]);
    if (!section) continue;
    const version = starter[section]?.[name];
    const getInsertionIndex = (keys: string[]) =>
      keys.includes('name') ? keys.length : keys.findLastIndex((key) => key < name) + 1;
    text = applyEdits(text, modify(text, [section, name], version, { formattingOptions, getInsertionIndex }));
    added.push(`${name} ${version}`);
  }
  if (added.length === 0) return undefined;
  const { line } = locator(text)(text.indexOf(`"${missing[0]}"`));
  return {
    text,
    line: Math.max(line, 1),
    message: `Added ${added.join(', ')} to package.json, since the app imports ${added.length > 1 ? 'them' : 'it'}.`,
  };
}
