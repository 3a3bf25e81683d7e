import { packageRoot } from '../../core/package-root.ts';
import { closure, idOf, topLevel } from './pins.ts';
import { shippedDirectory, shippedNames, shippedTree } from './shipped.ts';
import { packageNameOf } from './specs.ts';

export interface PackageImport {
  name: string;
  specifier: string;
  version: string;
  /** Names the contents of the package and of all that it depends on, for caches. */
  id: string;
  directory: string;
  /** The folder whose node_modules holds it. */
  root: string;
}

/** One of the starter's packages as Setherion ships it, whatever the project lists. It serves for hints. */
export function shippedPackage(specifier: string): PackageImport | undefined {
  const name = packageNameOf(specifier);
  const pinned = shippedNames.includes(name) && shippedTree[topLevel(name)];
  const directory = pinned && shippedDirectory(pinned);
  if (!pinned || !directory) return undefined;
  const id = idOf(closure(shippedTree, [name]));
  return { name, specifier, version: pinned.version, id, directory, root: packageRoot };
}
