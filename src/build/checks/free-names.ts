import globals from 'globals';
import { type Node, type Program, Visitor } from 'oxc-parser';

/** The first use of a name that neither its module nor a browser defines. */
export interface FreeName {
  name: string;
  line: number;
  /** `library` is `name.member` or `new name`, which is how the global of a script tag is used. */
  use: 'tag' | 'library' | 'value';
}

export interface GlobalUse {
  free: FreeName[];
  /** Names that the module puts on `window`. */
  assigned: string[];
  /** It changes a global or something in one, as a polyfill does. */
  patches: boolean;
  /** It adds a script tag, which may define any name. */
  loadsScripts: boolean;
}

const commonJsNames = ['require', 'module', 'exports'];

const browserNames = new Set(Object.keys({ ...globals.builtin, ...globals.browser, ...globals.worker }));

const isWindow = (node?: Node) => node?.type === 'Identifier' && /^(window|globalThis|self)$/.test(node.name);
const textOf = (node?: Node) => (node?.type === 'Literal' ? String(node.value) : undefined);
export const keyOf = (key: Node, computed: boolean) =>
  key.type === 'Identifier' && !computed ? key.name : textOf(key);

function windowMember(node: Node): string | undefined {
  return node.type === 'MemberExpression' && isWindow(node.object) ? keyOf(node.property, node.computed) : undefined;
}

/** `unbound` are the identifiers that no scope declares, in code whose JSX has become calls. */
export function surveyGlobals(program: Program, unbound: Node[], lineAt: (offset: number) => number): GlobalUse {
  const found: GlobalUse = { free: [], assigned: [], patches: false, loadsScripts: false };
  if (unbound.length === 0) return found;
  const uses = new Map<Node | undefined, FreeName['use']>();
  const guarded = new Set<string | undefined>();
  const assign = (name?: string) => void (name && found.assigned.push(name));
  const patch = (target?: Node) => {
    let root = target;
    while (root?.type === 'MemberExpression') root = root.object;
    if (root?.type === 'Identifier' && /^(window|globalThis|self|navigator|crypto|[A-Z].*)$/.test(root.name))
      found.patches ||= unbound.includes(root);
  };
  new Visitor({
    UnaryExpression({ operator, argument }) {
      if (operator === 'typeof' && argument.type === 'Identifier') guarded.add(argument.name);
    },
    BinaryExpression({ operator, left, right }) {
      if (operator === 'in' && isWindow(right)) guarded.add(textOf(left));
    },
    MemberExpression(node) {
      uses.set(node.object, 'library');
      guarded.add(windowMember(node));
    },
    NewExpression: ({ callee }) => void uses.set(callee, 'library'),
    AssignmentExpression({ left }) {
      assign(windowMember(left));
      patch(left);
    },
    CallExpression({ callee, arguments: [first, second] }) {
      if (callee.type === 'Identifier' && /^_(jsxs?|createElement)\d*$/.test(callee.name)) uses.set(first, 'tag');
      const method = callee.type === 'MemberExpression' ? keyOf(callee.property, callee.computed) : undefined;
      if (method === 'createElement' && textOf(first) === 'script') found.loadsScripts = true;
      if (method === 'defineProperty' || method === 'assign') patch(first);
      if (!isWindow(first)) return;
      if (method === 'defineProperty') assign(textOf(second));
      if (method === 'assign' && second?.type === 'ObjectExpression')
        for (const field of second.properties) if (field.type === 'Property') assign(keyOf(field.key, field.computed));
    },
  }).visit(program);

  // Code that is written for several module systems tests one of these names and uses the others.
  if (commonJsNames.some((name) => guarded.has(name))) for (const name of commonJsNames) guarded.add(name);
  const free = new Map<string, FreeName>();
  for (const node of unbound) {
    if (node.type !== 'Identifier') continue;
    const { name } = node;
    const use = uses.get(node) ?? 'value';
    const isBrowsers = browserNames.has(name) || /^webkit[A-Z]/.test(name);
    if (isBrowsers ? use !== 'tag' : guarded.has(name)) continue;
    if (!free.has(name) || (use === 'tag' && free.get(name)?.use !== 'tag'))
      free.set(name, { name, use, line: lineAt(node.start) });
  }
  return { ...found, free: [...free.values()] };
}
