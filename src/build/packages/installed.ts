import { existsSync, readFileSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import { join } from 'node:path';

/** The one place that knows which packages an app may use, where they are, and at which versions. */
export interface InstalledPackage {
  name: string;
  version: string;
  directory: string;
}

export interface PackageImport extends InstalledPackage {
  specifier: string;
}

const shipped = [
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

const installed = new Map(shipped.map((name) => [name, locate(name)]));

/** Looks where Node would, since npm may have put the package above Setherion's own folder. */
function locate(name: string): InstalledPackage {
  const folders = createRequire(import.meta.url).resolve.paths(name) ?? [];
  const directory = folders.map((folder) => join(folder, name)).find((path) => existsSync(join(path, 'package.json')));
  if (!directory) throw new Error(`Setherion's own package ${name} is missing. Run npm install.`);
  return { name, directory, version: JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8')).version };
}

export function findPackage(specifier: string): PackageImport | { message: string } {
  const segments = specifier.split('/');
  const name = segments.splice(0, specifier.startsWith('@') ? 2 : 1).join('/');
  const found = installed.get(name);
  if (!found) return { message: whyUnavailable(specifier, name) };
  if (specifier.startsWith('lucide-react/dynamic'))
    return {
      message: `"${specifier}" would make a page fetch every icon. Import each icon by name from "lucide-react".`,
    };
  if (segments.every((segment) => /^(?!node_modules$)[\w-][\w.-]*$/.test(segment))) return { ...found, specifier };
  return { message: `"${specifier}" is not a path inside the package ${name}. Import from "${name}" itself.` };
}

function whyUnavailable(specifier: string, name: string): string {
  if (isBuiltin(specifier))
    return `"${specifier}" is part of Node.js, and an app runs in the browser. Use a browser API instead.`;
  if (specifier.includes(':'))
    return `"${specifier}" is outside the project. Import a file of the project or one of: ${shipped.join(', ')}.`;
  return `The package "${name}" is not available. Write that code in the project, or use one of: ${shipped.join(', ')}.`;
}
