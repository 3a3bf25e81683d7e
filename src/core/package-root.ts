import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The folder of Setherion's own package.json, whether this file runs from `src` or `dist`. */
export const packageRoot = join(import.meta.dirname, '..', '..');

export const productVersion: string = JSON.parse(readFileSync(join(packageRoot, 'package.json'), 'utf8')).version;
