import { readTemplate } from '../../src/projects/templates.ts';

export type AppFiles = Record<string, string> & { 'package.json': string };

const { tree, added } = readTemplate('starter', 'Benchmark');

export const starterFiles: Record<string, string> = Object.fromEntries(
  [...tree].map(([path, { hash }]) => [path, new TextDecoder().decode(added.get(hash))]),
);

export const manifestOf = (dependencies: object, devDependencies: object) =>
  JSON.stringify({ name: 'app', private: true, type: 'module', dependencies, devDependencies }, null, 2);
