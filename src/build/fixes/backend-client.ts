import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../../core/package-root.ts';
import { type BuildContext, outputOf } from '../context.ts';
import { isProjectPath, resolveImport, spellImport } from '../resolve.ts';
import type { Graph } from '../scripts/graph.ts';

const clientFolder = 'src/lib/backend';
const clientEntry = `${clientFolder}/index.ts`;
const signInForm = 'src/components/SignInForm';

const fromStarter = (path: string) => [path, readFileSync(join(packageRoot, 'starter', path), 'utf8')] as const;

/** The starter's backend client and sign-in form, less whatever would take a name that the project uses. */
export function missingClientFiles(files: ReadonlyMap<string, unknown>): Map<string, string> {
  const taken = new Set([...files.keys()].map((path) => path.toLowerCase()));
  const isFree = (name: string) =>
    !spellImport(name.toLowerCase()).some((path) => taken.has(path)) &&
    !taken.values().some((path) => path.startsWith(`${name.toLowerCase()}/`));
  const lacksClient = isFree(clientFolder);
  const client = lacksClient ? readdirSync(join(packageRoot, 'starter', clientFolder)) : [];
  const form = (lacksClient || files.has(clientEntry)) && isFree(signInForm) ? [`${signInForm}.tsx`] : [];
  return new Map([...client.map((name) => `${clientFolder}/${name}`), ...form].map(fromStarter));
}

/**
 * Puts those files among the project's if an import that failed asks for one, and says whether it did.
 * They are built even where fixes are dropped, as on import.
 */
export function supplyClient(context: BuildContext, graph: Graph): boolean {
  if (context.problems.length === 0) return false;
  const missing = missingClientFiles(context.files);
  const outputs = [...missing].map(([path, text]) => ({ path, text, ref: outputOf(text) }));
  const files = new Map([...context.files, ...outputs.map(({ path, ref }) => [path, ref] as const)]);
  const project = { files, aliases: context.aliases };
  const asksForOne = (specifier: string, importer: string) => {
    const found = isProjectPath(project, specifier) && resolveImport(project, specifier, importer);
    return found && found.kind === 'file' && missing.has(found.file.path);
  };
  const failing = new Set(context.problems.map(({ path }) => path));
  const isWanted = graph.nodes
    .values()
    .some(
      (node) =>
        node.kind === 'script' &&
        failing.has(node.path) &&
        [...node.module.requests, ...node.module.lazyRequests].some(({ specifier }) =>
          asksForOne(specifier, node.path),
        ),
    );
  if (!isWanted) return false;

  const { text } = context;
  const texts = new Map(outputs.map((output) => [output.ref.hash, output.text]));
  context.files = files;
  context.text = async (file) => texts.get(file.hash) ?? text(file);
  context.supplied = missing;
  return true;
}
