import { getNodeValue, type Node } from 'jsonc-parser';
import { clip, quote } from '../core/text.ts';
import { nearestNames } from './checks/nearest.ts';
import { type Fault, locator } from './problems.ts';

export type Reader = ReturnType<typeof createReader>;

const mostFaults = 50;

/** What other backends call our names, where the spelling gives no hint. */
const otherWords = new Map(
  Object.entries({
    anyone: 'public all everyone guest true',
    'signed-in': 'authenticated auth user users logged-in',
    owner: 'private self creator author',
    nobody: 'none never false',
    text: 'string email url',
    number: 'int integer float decimal',
    boolean: 'bool',
    date: 'datetime timestamp',
    select: 'enum',
    json: 'object array list',
    reference: 'relation ref',
    file: 'image upload',
    options: 'values choices enum',
    collection: 'to ref target references',
    collections: 'tables',
    fields: 'columns schema',
    access: 'rules permissions',
    indexes: 'indices',
    read: 'list view',
  }).map(([name, words]) => [name, words.split(' ')]),
);

function advise(wrong: string, names: readonly string[]): string {
  const nearest =
    names.find((name) => otherWords.get(name)?.includes(wrong.toLowerCase())) ??
    nearestNames(clip(wrong, 100), new Set(names))[0];
  const choices = names.length > 0 ? `Use one of: ${names.join(', ')}.` : 'Remove it.';
  return nearest ? `Did you mean "${nearest}"? ${choices}` : choices;
}

/** Reads the parts of a JSON tree, and notes each mistake at its line. A part that is absent is no mistake. */
export function createReader(text: string) {
  const faults: Fault[] = [];
  let locate: ReturnType<typeof locator> | undefined;

  function fault({ offset }: Pick<Node, 'offset'>, message: string): undefined {
    locate ??= locator(text);
    if (faults.length < mostFaults) faults.push({ line: locate(offset).line, message });
  }

  /** An object's values by key. With `known`, any other key is a mistake. */
  function entries(node: Node | undefined, what: string, known?: readonly string[]): Map<string, Node> {
    const found = new Map<string, Node>();
    if (node && node.type !== 'object') fault(node, `Write ${what} as an object, in { }.`);
    for (const property of (node?.type === 'object' && node.children) || []) {
      const [{ value: key }, value] = property.children as [Node, Node];
      if (found.has(key)) fault(property, `The key ${quote(key)} stands twice in ${what}. Keep one of them.`);
      else if (!known || known.includes(key)) found.set(key, value);
      else fault(property, `The key ${quote(key)} is unknown in ${what}. ${advise(key, known)}`);
    }
    return found;
  }

  function list(node: Node | undefined, what: string, most: number): Node[] {
    if (node && node.type !== 'array') fault(node, `Write ${what} as a list, in [ ].`);
    const items = (node?.type === 'array' && node.children) || [];
    if (items[most]) fault(items[most], `There are over ${most} entries in ${what}. Remove some.`);
    return items.slice(0, most);
  }

  function choice<Name extends string>(node: Node | undefined, what: string, names: readonly Name[]): Name | undefined {
    if (!node || names.includes(node.value)) return node?.value;
    const written = clip(text.slice(node.offset, node.offset + node.length).replace(/\s+/g, ' '), 60);
    return fault(node, `${written} cannot be ${what}. ${advise(String(node.value ?? ''), names)}`);
  }

  function flag(node: Node | undefined, what: string): boolean | undefined {
    return !node || node.type === 'boolean' ? node?.value : fault(node, `Write ${what} as true or false, unquoted.`);
  }

  function number(node: Node | undefined, what: string): number | undefined {
    return !node || Number.isFinite(node.value) ? node?.value : fault(node, `Write ${what} as a number, unquoted.`);
  }

  /** Any JSON at all, as long as no key stands twice. */
  function data(node: Node, what: string): unknown {
    const inner = node.type === 'object' ? entries(node, what).values() : (node.children ?? []);
    for (const child of inner) data(child, what);
    return structuredClone(getNodeValue(node));
  }

  return { faults, fault, entries, list, choice, flag, number, data };
}
