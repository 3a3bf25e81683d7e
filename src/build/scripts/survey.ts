import { type ImportExpression, type MetaProperty, type Node, type Program, Visitor } from 'oxc-parser';

/** The places in a module where its syntax decides how a name is rewritten. Keys are offsets of identifiers. */
export interface Survey {
  callees: Set<number>;
  shorthands: Set<number>;
  /** For `name.member`, the member. */
  members: Map<number, string>;
  /** Names in `export { … }`. */
  exported: Set<number>;
  lazyImports: ImportExpression[];
  importMetas: MetaProperty[];
  /** Forms that only another bundler understands, and that would fail in the browser. */
  unsupported: { start: number; form: string }[];
  awaitsAtTop: boolean;
}

export function surveyModule(program: Program): Survey {
  const survey: Survey = {
    callees: new Set(),
    shorthands: new Set(),
    members: new Map(),
    exported: new Set(),
    lazyImports: [],
    importMetas: [],
    unsupported: [],
    awaitsAtTop: false,
  };
  let depth = 0;
  const enter = () => void depth++;
  const leave = () => void depth--;
  const awaits = (does: boolean) => {
    if (does && depth === 0) survey.awaitsAtTop = true;
  };
  new Visitor({
    FunctionDeclaration: enter,
    FunctionExpression: enter,
    ArrowFunctionExpression: enter,
    'FunctionDeclaration:exit': leave,
    'FunctionExpression:exit': leave,
    'ArrowFunctionExpression:exit': leave,
    AwaitExpression: () => awaits(true),
    ForOfStatement: (node) => awaits(node.await),
    VariableDeclaration: (node) => awaits(node.kind === 'await using'),
    CallExpression({ callee }) {
      if (callee.type === 'Identifier') survey.callees.add(callee.start);
      if (isMetaMember(callee, 'glob')) survey.unsupported.push({ start: callee.start, form: 'import.meta.glob' });
    },
    NewExpression({ start, callee, arguments: [, base] }) {
      if (callee.type === 'Identifier' && callee.name === 'URL' && base && isMetaMember(base, 'url'))
        survey.unsupported.push({ start, form: 'new URL(…, import.meta.url)' });
    },
    TaggedTemplateExpression({ tag }) {
      if (tag.type === 'Identifier') survey.callees.add(tag.start);
    },
    Property(node) {
      if (node.shorthand) survey.shorthands.add(node.start);
    },
    MemberExpression({ object, property, computed }) {
      if (!computed && object.type === 'Identifier' && property.type === 'Identifier')
        survey.members.set(object.start, property.name);
    },
    // The scope analyser does not know this node, and would take its key for a variable.
    AccessorProperty: (node) => void Object.assign(node, { type: 'PropertyDefinition' }),
    ExportSpecifier: ({ local }) => void survey.exported.add(local.start),
    ImportExpression: (node) => void survey.lazyImports.push(node),
    MetaProperty(node) {
      if (node.meta.name === 'import') survey.importMetas.push(node);
    },
  }).visit(program);
  return survey;
}

function isMetaMember(node: Node, name: string): boolean {
  if (node.type !== 'MemberExpression' || node.object.type !== 'MetaProperty') return false;
  return node.property.type === 'Identifier' && node.property.name === name;
}
