import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, sep } from 'node:path';
import { packageRoot } from '../../core/package-root.ts';
import { lookUp, type PackageTree, type PinnedPackage, topLevel } from './pins.ts';

/** The starter's packages come with Setherion, so an app that needs no others builds with no network. */
export const shippedNames = [
  'class-variance-authority',
  'clsx',
  'lucide-react',
  'radix-ui',
  'react',
  'react-dom',
  'react-router',
  'react-router-dom',
  'tailwind-merge',
  'tailwindcss',
];

export const shippedTree: PackageTree = {};
const directories = new Map<string, string>();

const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8'));

/** npm's record of what it installed is the only place that has integrities. */
const record = join(packageRoot, 'node_modules', '.package-lock.json');
const recorded: Record<string, Partial<PinnedPackage>> = existsSync(record) ? readJson(record).packages : {};

/** Looks where Node would, since npm may have put a package above Setherion's own folder. */
function add(name: string, parent: string, parentDirectory: string): void {
  const folders = createRequire(join(parentDirectory, 'package.json')).resolve.paths(`${name}/`) ?? [];
  const directory = folders.map((folder) => join(folder, name)).find((path) => existsSync(join(path, 'package.json')));
  if (!directory) throw new Error(`Setherion's own package ${name} is missing. Run npm install.`);
  const isNested = parent && directory.startsWith(parentDirectory + sep);
  const known = lookUp(shippedTree, parent, name);
  if (known && !isNested) return;
  const location = isNested ? `${parent}/${topLevel(name)}` : topLevel(name);
  const { version, dependencies = {}, peerDependencies = {} } = readJson(join(directory, 'package.json'));
  shippedTree[location] = {
    name,
    version,
    integrity: recorded[location]?.version === version ? recorded[location]?.integrity : undefined,
    dependencies: Object.keys(dependencies),
    peers: Object.keys(peerDependencies).filter((peer) => shippedNames.includes(peer)),
  };
  directories.set(`${name}@${version}`, directory);
  for (const dependency of Object.keys(dependencies)) add(dependency, location, directory);
}

for (const name of shippedNames) add(name, '', packageRoot);

export const shippedDirectory = ({ name, version }: PinnedPackage) => directories.get(`${name}@${version}`);

/** Whether Setherion's own folder holds exactly these packages, in these places. */
export function isShipped(tree: PackageTree): boolean {
  return Object.entries(tree).every(
    ([location, { name, version }]) =>
      shippedTree[location]?.name === name && shippedTree[location].version === version,
  );
}
