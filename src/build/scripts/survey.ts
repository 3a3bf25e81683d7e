import {
  type CallExpression,
  type Class,
  type ImportExpression,
  type MetaProperty,
  type NewExpression,
  type Node,
  type Program,
  Visitor,
} from 'oxc-parser';
import { keyOf } from '../checks/free-names.ts';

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
  globs: CallExpression[];
  /** `new URL(…, import.meta.url)`, and the first arguments of workers. */
  urls: NewExpression[];
  workerUrls: Set<Node | undefined>;
  /** Each `import.meta.env`, with the name that is read from it. */
  envReads: Map<Node, string | undefined>;
  decorators: Node[];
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
    globs: [],
    urls: [],
    workerUrls: new Set(),
    envReads: new Map(),
    decorators: [],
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
    CallExpression(node) {
      if (node.callee.type === 'Identifier') survey.callees.add(node.callee.start);
      if (isMetaMember(node.callee, 'glob')) survey.globs.push(node);
    },
    NewExpression(node) {
      const [first, base] = node.arguments;
      const name = node.callee.type === 'Identifier' ? node.callee.name : '';
      if (name === 'URL' && base && isMetaMember(base, 'url')) survey.urls.push(node);
      if (name === 'Worker' || name === 'SharedWorker') survey.workerUrls.add(first);
    },
    TaggedTemplateExpression({ tag }) {
      if (tag.type === 'Identifier') survey.callees.add(tag.start);
    },
    Property(node) {
      if (node.shorthand) survey.shorthands.add(node.start);
    },
    MemberExpression(node) {
      const { object, property, computed } = node;
      if (isMetaMember(object, 'env')) survey.envReads.set(object, keyOf(property, computed));
      if (isMetaMember(node, 'env') && !survey.envReads.has(node)) survey.envReads.set(node, undefined);
      if (!computed && object.type === 'Identifier' && property.type === 'Identifier')
        survey.members.set(object.start, property.name);
    },
    // The scope analyser does not know this node, and would take its key for a variable.
    AccessorProperty: (node) => void Object.assign(node, { type: 'PropertyDefinition' }),
    Decorator: (node) => void survey.decorators.push(node),
    'ClassDeclaration:exit': exposeDecorators,
    'ClassExpression:exit': exposeDecorators,
    ExportSpecifier: ({ local }) => void survey.exported.add(local.start),
    ImportExpression: (node) => void survey.lazyImports.push(node),
    MetaProperty(node) {
      if (node.meta.name === 'import') survey.importMetas.push(node);
    },
  }).visit(program);
  return survey;
}

/** The scope analyser passes over decorators, so they are put where it looks for the parent class. */
function exposeDecorators(node: Class): void {
  const decorators = [node, ...node.body.body].flatMap((part) => ('decorators' in part && part.decorators) || []);
  if (decorators.length === 0) return;
  const elements = [node.superClass, ...decorators.map(({ expression }) => expression)];
  Object.assign(node, { superClass: { type: 'ArrayExpression', elements } });
}

function isMetaMember(node: Node, name: string): boolean {
  if (node.type !== 'MemberExpression' || node.object.type !== 'MetaProperty') return false;
  return node.property.type === 'Identifier' && node.property.name === name;
}
