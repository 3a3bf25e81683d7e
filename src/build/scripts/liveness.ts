import type { ScopeManager } from 'eslint-scope';
import type { Node, Program } from 'oxc-parser';

/** Calls that only make a value. They are how components are declared, and carry no annotation in an app's code. */
const makers = /^(forwardRef|memo|createContext|cva|_jsxs?\d*)$/;

/** Whether leaving the node out changes nothing but the names that it declares. */
function isPure(node: Node | null | undefined): boolean {
  switch (node?.type) {
    case undefined:
    case 'Literal':
    case 'Identifier':
    case 'FunctionDeclaration':
    case 'FunctionExpression':
    case 'ArrowFunctionExpression':
      return true;
    case 'ExportNamedDeclaration':
    case 'ExportDefaultDeclaration':
      return isPure(node.declaration);
    case 'VariableDeclaration':
      return node.declarations.every(({ id, init }) => id.type === 'Identifier' && isPure(init));
    case 'ClassDeclaration':
      return (
        node.decorators.length === 0 &&
        isPure(node.superClass) &&
        node.body.body.every(
          (part) => 'key' in part && !part.computed && !part.decorators.length && (!part.static || isPure(part.value)),
        )
      );
    case 'MemberExpression':
      return isPure(node.object) && (!node.computed || isPure(node.property));
    case 'TemplateLiteral':
      return node.expressions.every(isPure);
    case 'ArrayExpression':
      return node.elements.every(isPure);
    case 'ObjectExpression':
      return node.properties.every((field) => field.type === 'Property' && isPure(field.key) && isPure(field.value));
    case 'UnaryExpression':
      return node.operator !== 'delete' && isPure(node.argument);
    case 'BinaryExpression':
    case 'LogicalExpression':
      return isPure(node.left) && isPure(node.right);
    case 'CallExpression': {
      const callee = node.callee.type === 'MemberExpression' ? node.callee.property : node.callee;
      return (
        callee.type === 'Identifier' && makers.test(callee.name) && isPure(node.callee) && node.arguments.every(isPure)
      );
    }
    default:
      return false;
  }
}

/** The component in `Card.displayName = '…'`. */
function labelled(node: Node): string | undefined {
  if (node.type !== 'ExpressionStatement' || node.expression.type !== 'AssignmentExpression') return undefined;
  const { left, right } = node.expression;
  if (left.type !== 'MemberExpression' || left.computed || left.object.type !== 'Identifier') return undefined;
  return 'name' in left.property && left.property.name === 'displayName' && isPure(right)
    ? left.object.name
    : undefined;
}

export interface Statements {
  /** The index of the top-level statement around an offset. */
  at(offset: number): number;
  /** Those that must run, whatever is imported. */
  effects: number[];
  /** Those that declare a name, which is `default` for a default export without one. */
  declaring(name: string): number[];
  /** The given statements and all that they refer to. */
  reach(roots: number[]): Set<number>;
}

export function readStatements({ body }: Program, scopes: ScopeManager): Statements {
  const at = (offset: number) => {
    let [low, high] = [0, body.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((body[middle] as Node).start <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  };
  const variables = scopes.scopes.find(({ type }) => type === 'module')?.variables ?? [];
  const declarations = new Map<string, number[]>();
  for (const { name, defs, identifiers } of variables)
    if (defs[0]?.type !== 'ImportBinding')
      declarations.set(
        name,
        identifiers.map((identifier) => at((identifier as Node).start)),
      );
  const effects: number[] = [];
  for (const [index, node] of body.entries()) {
    if (node.type === 'ExportDefaultDeclaration') declarations.set('default', [index]);
    if (node.type === 'ImportDeclaration' || node.type === 'ExportAllDeclaration' || isPure(node)) continue;
    (declarations.get(labelled(node) ?? '') ?? effects).push(index);
  }
  const needs = body.map(() => new Set<number>());
  for (const { name, references } of variables)
    for (const { identifier } of references)
      for (const index of declarations.get(name) ?? []) needs[at((identifier as Node).start)]?.add(index);

  function reach(roots: number[]): Set<number> {
    const reached = new Set(roots);
    for (const index of reached) for (const needed of needs[index] ?? []) reached.add(needed);
    return reached;
  }
  return { at, effects, declaring: (name) => declarations.get(name) ?? [], reach };
}
