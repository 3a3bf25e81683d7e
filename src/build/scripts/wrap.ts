import { analyze } from 'eslint-scope';
import type MagicString from 'magic-string';
import { type ExportDefaultDeclaration, type ModuleExportName, type Node, parseSync, visitorKeys } from 'oxc-parser';
import { type GlobalUse, surveyGlobals } from '../checks/free-names.ts';
import { type Fault, foundAt, syntaxFault } from '../problems.ts';
import { type Form, rewriteForms } from './forms.ts';
import { readStatements } from './liveness.ts';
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
  form?: Form;
}

/** A name that is read from the request with that index, or without a name its whole namespace. */
export type ImportUse = [request: number, name?: string];

/** A variable of this module or, with `request`, a name of another. No name there means its namespace. */
export type Binding = { request?: undefined; name: string } | { request: number; name?: string };

export interface ModuleShape {
  /** A generator function, as runtime.ts describes. */
  code: string;
  requests: Request[];
  lazyRequests: Request[];
  exports: Map<string, Binding>;
  /** What the module reads from others: in any case, and for each of its exports. */
  effectUses: ImportUse[];
  exportUses: Map<string, ImportUse[]>;
  /** The names read from `import.meta.env`. One that is undefined stands for all. */
  envNames: (string | undefined)[];
  faults: Fault[];
  /** Absent when the module could not be parsed. */
  globals?: GlobalUse;
}

export function brokenShape(faults: Fault[]): ModuleShape {
  const uses = { effectUses: [], exportUses: new Map(), envNames: [] };
  return { code: '', requests: [], lazyRequests: [], exports: new Map(), ...uses, faults };
}

const nameOf = (node: ModuleExportName) => (node.type === 'Identifier' ? node.name : node.value);

/**
 * Rewrites a JavaScript module as a function that can be joined with others without being read again. The code that
 * only `unused` exports need is left out, and asks nothing of other modules.
 */
export function wrapModule(output: MagicString, lineAt: (offset: number) => number, unused: string[]): ModuleShape {
  const code = output.original;
  const parsed = parseSync('module.js', code, { sourceType: 'module', range: true, showSemanticErrors: true });
  const faults = parsed.errors.map(({ labels, message }) => syntaxFault(lineAt(foundAt(labels)), message));
  const requests: Request[] = [];
  const lazyRequests: Request[] = [];
  const exports = new Map<string, Binding>();
  if (faults.length > 0) return brokenShape(faults);

  const { program } = parsed;
  const survey = surveyModule(program);
  const scopes = analyze(program as never, { ecmaVersion: 2022, sourceType: 'module', childVisitorKeys: visitorKeys });
  const imports = new Map<string, Binding>();
  const statements = readStatements(program, scopes);
  const importReads = program.body.map((): ImportUse[] => []);
  const formUses: ImportUse[] = [];
  /** Where each imported or re-exported name is written. */
  const named = new Map<Binding, Node>();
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
    const binding = { request: requests.indexOf(request), name };
    named.set(binding, at);
    return binding;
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
    else output.update(start, declaration.start, `const ${name} = `).appendLeft(end, ';');
    // A function stays a declaration, since a cycle may call it before this module has run.
    if (isFunction && !declared) output.appendLeft(code.indexOf('(', declaration.start), ` ${name}`);
    return declared ?? name;
  }

  // A decorator takes the rewritten form of an imported name only in brackets.
  for (const { start, end } of survey.decorators) output.appendLeft(start + 1, '(').appendRight(end, ')');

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
          if (survey.exported.has(start)) continue;
          importReads[statements.at(start)]?.push([requests.indexOf(request), name ?? member]);
          const value = survey.callees.has(start) ? `(0, ${read(binding)})` : read(binding);
          output.update(start, end, survey.shorthands.has(start) ? `${specifier.local.name}: ${value}` : value);
        }
      }
      output.update(node.start, node.end, ';');
    } else if (node.type === 'ExportAllDeclaration') {
      const request = requestOf(node.source);
      if (node.exported) exports.set(nameOf(node.exported), bind(request, undefined, node));
      else Object.assign(request, { star: true, whole: true });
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
  rewriteForms(survey, {
    output,
    request(specifier, form, at) {
      const request = requests.push({ ...newRequest(specifier, at), form }) - 1;
      formUses.push([request]);
      return read({ request, name: 'default' });
    },
    load: (specifier, at) => `${own}.load(${lazyRequests.push({ ...newRequest(specifier, at), whole: true }) - 1})`,
    refuse: (at, message) => void faults.push({ line: lineAt(at.start), message }),
  });
  if (program.hashbang) output.remove(program.hashbang.start, program.hashbang.end);

  const rootsOf = ({ request, name }: Binding) =>
    request === undefined ? statements.declaring(name === `${own}default` ? 'default' : name) : [];
  const readsOf = (indexes: Set<number>) => distinct([...indexes].flatMap((index) => importReads[index] ?? []));
  const effectUses = [...formUses, ...readsOf(statements.reach(statements.effects))];
  const exportUses = new Map<string, ImportUse[]>();
  for (const [name, binding] of exports)
    exportUses.set(
      name,
      binding.request === undefined ? readsOf(statements.reach(rootsOf(binding))) : [[binding.request, binding.name]],
    );

  const kept = [...exports].filter(([name]) => !unused.includes(name));
  const live = statements.reach([...statements.effects, ...kept.flatMap(([, binding]) => rootsOf(binding))]);
  const isLive = ({ start }: Node) => live.has(statements.at(start));
  for (const node of program.body) if (!isLive(node)) output.overwrite(node.start, node.end, ';');
  const places = new Map([...named].reverse().map(([{ request, name }, at]) => [`${request} ${name}`, at]));
  for (const [index, name] of distinct([...effectUses, ...kept.flatMap(([name]) => exportUses.get(name) ?? [])])) {
    const [request, at] = [requests[index] as Request, places.get(`${index} ${name}`)];
    if (name === undefined) request.whole = true;
    else if (at) request.names.push({ name, line: lineAt(at.start) });
    else request.members.push(name);
  }

  const unbound = scopes.globalScope?.through.map(({ identifier }) => identifier as Node) ?? [];
  const globals = surveyGlobals(program, unbound.filter(isLive), lineAt);
  const envNames = [...survey.envReads].filter(([node]) => isLive(node)).map(([, name]) => name);
  const parameters = [own, ...requests.map((_, index) => own + index)];
  const getters = kept.map(([name, binding]) => `[${JSON.stringify(name)}]: () => ${read(binding)}`);
  const head = `${survey.awaitsAtTop ? 'async ' : ''}function* (${parameters}) { ${own}.define({${getters}}); yield;`;
  const wrapped = output.prepend(head).append('\n}').toString();
  return { code: wrapped, requests, lazyRequests, exports, effectUses, exportUses, envNames, faults, globals };
}

const distinct = (uses: ImportUse[]) => [...new Map(uses.map((use) => [`${use[0]} ${use[1]}`, use])).values()];
