import { createRequire } from 'node:module';

export type NpmOptions = Record<string, unknown>;

export interface RegistryManifest {
  name: string;
  version: string;
  dependencies?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
  peerDependenciesMeta?: Record<string, { optional?: boolean }>;
  bundleDependencies?: string[];
  os?: string[];
  cpu?: string[];
  _integrity?: string;
  dist?: { unpackedSize?: number };
}

export interface AskedSpec {
  name: string;
  fetchSpec: string;
  subSpec?: AskedSpec;
}

interface Pacote {
  manifest(spec: string | AskedSpec, options: NpmOptions): Promise<RegistryManifest>;
  extract(spec: string, folder: string, options: NpmOptions): Promise<unknown>;
}

interface TreeNode {
  location: string;
  /** Whether every way to it leads through an optional dependency. */
  optional: boolean;
  package: RegistryManifest;
}

// npm's libraries come without types, so the little that is used of them is declared here.
const require = createRequire(import.meta.url);

export const Arborist: new (
  options: NpmOptions,
) => { buildIdealTree(): Promise<{ inventory: Map<string, TreeNode> }> } = require('@npmcli/arborist');

export const pacote: Pacote = require('pacote');

/** The copy that Arborist asks, which need not be ours. */
export const arboristsPacote: Pacote = createRequire(require.resolve('@npmcli/arborist'))('pacote');

export const Config: new (
  options: NpmOptions,
) => { load(): Promise<void>; flat: NpmOptions } = require('@npmcli/config');

export const configDefinitions: NpmOptions = require('@npmcli/config/lib/definitions');
