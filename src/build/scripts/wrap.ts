import { analyze } from 'eslint-scope';
import type MagicString from 'magic-string';
import { type ExportDefaultDeclaration, type ModuleExportName, type Node, parseSync, visitorKeys } from 'oxc-parser';
import { type GlobalUse, surveyGlobals } from '../checks/free-names.ts';
import { type Fault, foundAt, syntaxFault } from '../problems.ts';
import { isProjectPath } from '../resolve.ts';
import { surveyModule } from './survey.ts';

/** What a module asks of one other module. */
export interface Request {
  specifier: string;
  line: number;
  /** Imported or re-exported by name, so they must exist. */
  names: { name: string; line: number }[];
  /** Read from `import * as x`, where a missing one is only undefined. */
  members: string[];
  /** The namespace itself is passed on, so any export may be used. */
  whole: boolean;
  /** `export * from`. */
  star: boolean;
}

/** A variable of this module or, with `request`, a name of another. No name there means its namespace. */
export type Binding = { request?: undefined; name: string } | { request: number; name?: string };

export interface ModuleShape {
  /** A generator function, as runtime.ts describes. */
  code: string;
  requests: Request[];
  lazyRequests: Request[];
  exports: Map<string, Binding>;
  faults: Fault[];
  /** Absent when the module could not be parsed. */
  globals?: GlobalUse;
}

const nameOf = (node: ModuleExportName) => (node.type === 'Identifier' ? node.name : node.value);

/** Rewrites a JavaScript module as a function that can be joined with others without being read again. */
export function wrapModule(output: MagicString, lineAt: (offset: number) => number): ModuleShape {
  const code = output.original;
  const parsed = parseSync('module.js', code, { sourceType: 'module', range: true, showSemanticErrors: true });
  const faults = parsed.errors.map(({ labels, message }) => syntaxFault(lineAt(foundAt(labels)), message));
  const requests: Request[] = [];
  const lazyRequests: Request[] = [];
  const exports = new Map<string, Binding>();
  if (faults.length > 0) return { code: '', requests, lazyRequests, exports, faults };

  const { program } = parsed;
  const survey = surveyModule(program);
  const scopes = analyze(program as never, { ecmaVersion: 2022, sourceType: 'module', childVisitorKeys: visitorKeys });
  const imports = new Map<string, Binding>();
  let own = '$m';
  while (code.includes(own)) own += '_';

  function newRequest(specifier: string, at: Node): Request {
    return { specifier, line: lineAt(at.start), names: [], members: [], whole: false, star: false };
  }

  function requestOf(source: Node & { value: string }): Request {
    const known = requests.find(({ specifier }) => specifier === source.value);
    const request = known ?? newRequest(source.value, source);
    if (!known) requests.push(request);
    return request;
  }

  function bind(request: Request, name: string | undefined, at: Node): Binding {
    if (name !== undefined) request.names.push({ name, line: lineAt(at.start) });
    return { request: requests.indexOf(request), name };
  }

  function read({ request, name }: Binding): string {
    if (request === undefined) return name;
    return name === undefined ? own + request : `${own}${request}[${JSON.stringify(name)}]`;
  }

  function nameDefault({ start, end, declaration }: ExportDefaultDeclaration): string {
    const name = `${own}default`;
    const isFunction = declaration.type === 'FunctionDeclaration';
    const declared = isFunction || declaration.type === 'ClassDeclaration' ? declaration.id?.name : undefined;
    if (declared || isFunction) output.remove(start, declaration.start);
    else output.update(start, declaration.start, `const ${name} = `).appendRight(end, ';');
    // A function stays a declaration, since a cycle may call it before this module has run.
    if (isFunction && !declared) output.appendLeft(code.indexOf('(', declaration.start), ` ${name}`);
    return declared ?? name;
  }

  for (const node of program.body) {
    if (node.type === 'ImportDeclaration') {
      const request = requestOf(node.source);
      for (const specifier of node.specifiers) {
        const plain = specifier.type === 'ImportDefaultSpecifier' ? 'default' : undefined;
        const name = specifier.type === 'ImportSpecifier' ? nameOf(specifier.imported) : plain;
        const binding = bind(request, name, specifier);
        imports.set(specifier.local.name, binding);
        const [variable] = scopes.getDeclaredVariables(specifier as never);
        for (const { identifier } of variable?.references ?? []) {
          const { start, end } = identifier as Node;
          const member = survey.members.get(start);
          if (name === undefined && member === undefined) request.whole = true;
          if (name === undefined && member !== undefined) request.members.push(member);
          if (survey.exported.has(start)) continue;
          const value = survey.callees.has(start) ? `(0, ${read(binding)})` : read(binding);
          output.update(start, end, survey.shorthands.has(start) ? `${specifier.local.name}: ${value}` : value);
        }
      }
      output.update(node.start, node.end, ';');
    } else if (node.type === 'ExportAllDeclaration') {
      const request = Object.assign(requestOf(node.source), { whole: true });
      if (node.exported) exports.set(nameOf(node.exported), bind(request, undefined, node));
      else request.star = true;
      output.update(node.start, node.end, ';');
    } else if (node.type === 'ExportDefaultDeclaration') {
      exports.set('default', { name: nameDefault(node) });
    } else if (node.type === 'ExportNamedDeclaration' && node.declaration) {
      for (const { name, scope } of scopes.getDeclaredVariables(node.declaration as never))
        if (scope.type === 'module') exports.set(name, { name });
      output.remove(node.start, node.declaration.start);
    } else if (node.type === 'ExportNamedDeclaration') {
      const request = node.source && requestOf(node.source);
      for (const { local, exported } of node.specifiers)
        exports.set(nameOf(exported), request ? bind(request, nameOf(local), local) : { name: nameOf(local) });
      output.update(node.start, node.end, ';');
    }
  }
  for (const [name, binding] of exports)
    if (binding.request === undefined) exports.set(name, imports.get(binding.name) ?? binding);

  for (const { start, end } of survey.importMetas) output.update(start, end, `${own}.meta`);
  for (const node of survey.lazyImports) {
    const { text, complete } = leadingText(node.source);
    if (complete) {
      output.overwrite(node.start, node.end, `${own}.load(${lazyRequests.length})`);
      lazyRequests.push({ ...newRequest(text, node), whole: true });
    } else if (isProjectPath(text)) survey.unsupported.push({ start: node.start, form: 'import() of a computed path' });
  }
  for (const { start, form } of survey.unsupported)
    faults.push({ line: lineAt(start), message: `${form} is not supported. Import each file by its own path.` });
  if (program.hashbang) output.remove(program.hashbang.start, program.hashbang.end);

  const unbound = scopes.globalScope?.through.map(({ identifier }) => identifier as Node) ?? [];
  const globals = surveyGlobals(program, unbound, lineAt);
  const parameters = [own, ...requests.map((_, index) => own + index)];
  const getters = [...exports].map(([name, binding]) => `[${JSON.stringify(name)}]: () => ${read(binding)}`);
  const head = `${survey.awaitsAtTop ? 'async ' : ''}function* (${parameters}) { ${own}.define({${getters}}); yield;`;
  return { code: output.prepend(head).append('\n}').toString(), requests, lazyRequests, exports, faults, globals };
}

/** The fixed text that an expression starts with, and whether that is all of it. */
function leadingText(node: Node): { text: string; complete: boolean } {
  if (node.type === 'Literal') return { text: String(node.value), complete: true };
  if (node.type === 'TemplateLiteral')
    return { text: node.quasis[0]?.value.cooked ?? '', complete: node.expressions.length === 0 };
  return { text: node.type === 'BinaryExpression' ? leadingText(node.left).text : '', complete: false };
}
