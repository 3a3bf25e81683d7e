import { type Node, type Program, parseSync, visitorKeys } from 'oxc-parser';
import type { Language } from '../scripts/compile.ts';

/** A route, or the part of a file that is outside every route. */
export interface Scope {
  /** Absent for an index route and a layout. */
  path?: string;
  /** The code that gives the path, when it is not plain text. */
  computedPath?: string;
  /** The modules that it needs, with the export where that is known. */
  uses: { specifier: string; name?: string }[];
  routes: Scope[];
}

export interface Outline {
  top: Scope;
  links: string[];
  hashRouter: boolean;
  basename?: string;
}

type Fields = Map<string, Node | null>;

const contentKeys = ['element', 'Component', 'component', 'lazy', 'loader'];
const groupKeys = ['path', 'children', 'id', 'handle', 'errorElement', 'ErrorBoundary', 'caseSensitive', 'middleware'];

/** Reads the routes and links that one file declares, without running it. */
export function outlineModule(source: string, language: Exclude<Language, 'json'>): Outline {
  const { program, module } = parseSync(`module.${language}`, source, { sourceType: 'module', preserveParens: false });
  const outline: Outline = { top: { uses: [], routes: [] }, links: [], hashRouter: false };
  const imports = new Map<string, Scope['uses'][number]>();
  for (const { moduleRequest, entries } of module.staticImports) {
    const specifier = moduleRequest.value;
    if (entries.length === 0) outline.top.uses.push({ specifier });
    for (const { localName, importName } of entries)
      imports.set(localName.value, { specifier, name: importName.name ?? undefined });
  }
  const { declared, statements } = splitTopLevel(program);
  const routes = new Map<Node, Scope>();
  const visited = new Set<Node>();

  function textOf(node: Node | null | undefined): string | undefined {
    if (node?.type === 'JSXExpressionContainer' || node?.type === 'TSAsExpression') return textOf(node.expression);
    if (node?.type === 'TemplateLiteral' && node.expressions.length === 0) return node.quasis[0]?.value.raw;
    const value = node?.type === 'Identifier' ? declared.get(node.name) : node;
    return value?.type === 'Literal' && typeof value.value === 'string' ? value.value : undefined;
  }

  function noteLink(node: Node | null | undefined): void {
    const text = textOf(node)?.replace(/^\/?#(?=\/)/, '');
    if (text && /^\/(?!\/)/.test(text)) outline.links.push(text);
  }

  function isRoute(node: Node, fields: Fields): boolean {
    if (node.type === 'JSXElement') {
      const tag = nameOf(node.openingElement.name) ?? '';
      return (imports.get(tag)?.name ?? tag) === 'Route' && imports.get(tag)?.specifier !== 'lucide-react';
    }
    // Menus have paths and children too, but also labels and nothing to render.
    if (!contentKeys.some((key) => fields.has(key)))
      return fields.has('path') && fields.has('children') && fields.keys().every((key) => groupKeys.includes(key));
    return ['path', 'index', 'children'].some((key) => fields.has(key));
  }

  function routeOf(node: Node, fields: Fields): Scope {
    const known = routes.get(node);
    if (known) return known;
    const at = fields.get('path');
    const route: Scope = { path: textOf(at), uses: [], routes: [] };
    if (at && route.path === undefined) route.computedPath = source.slice(at.start, at.end);
    routes.set(node, route);
    const seen = new Set<Node>();
    for (const child of childrenOf(node)) collect(child, route, seen);
    return route;
  }

  /** Follows names to their declarations, so `const About = lazy(…)` belongs to the route that shows it. */
  function collect(node: Node, scope: Scope, seen: Set<Node>): void {
    if (seen.has(node)) return;
    seen.add(node);
    visited.add(node);
    const fields = fieldsOf(node);
    if (fields) {
      outline.basename ??= textOf(fields.get('basename'));
      if (isRoute(node, fields)) return void scope.routes.push(routeOf(node, fields));
      for (const key of ['to', 'href', 'link', 'url', 'path']) noteLink(fields.get(key));
    }
    if (node.type === 'CallExpression' && /^(navigate|redirect)$/.test(nameOf(node.callee) ?? ''))
      noteLink(node.arguments[0]);
    const specifier = 'source' in node ? textOf(node.source) : undefined;
    if (specifier !== undefined) scope.uses.push({ specifier });
    const name = nameOf(node) ?? '';
    const [imported, declaration] = [imports.get(name), declared.get(name)];
    if (/^(create)?HashRouter$/.test(imported?.name ?? name)) outline.hashRouter = true;
    if (imported) scope.uses.push(imported);
    if (declaration) collect(declaration, scope, seen);
    for (const child of childrenOf(node)) collect(child, scope, seen);
  }

  const seen = new Set<Node>();
  for (const statement of statements) collect(statement, outline.top, seen);
  for (const node of [...declared.values()].reverse()) if (!visited.has(node)) collect(node, outline.top, seen);
  const nested = new Set(routes.values().flatMap((route) => route.routes));
  outline.top.routes = outline.top.routes.filter((route) => !nested.has(route));
  return outline;
}

/** Named values count where they are used. Statements and exports count for the whole file. */
function splitTopLevel(program: Program) {
  const declared = new Map<string, Node>();
  const statements: Node[] = [];
  for (const statement of program.body) {
    if (statement.type === 'ImportDeclaration') continue;
    const node = (statement.type === 'ExportNamedDeclaration' && statement.declaration) || statement;
    if (node.type === 'FunctionDeclaration' && node.id) declared.set(node.id.name, node);
    if (node.type === 'VariableDeclaration')
      for (const { id, init } of node.declarations) {
        if (init && id.type === 'Identifier') declared.set(id.name, init);
        else if (init) statements.push(init);
      }
    if (!/^(Function|Variable)Declaration$/.test(statement.type)) statements.push(statement);
  }
  return { declared, statements };
}

function nameOf(node: Node): string | undefined {
  return node.type === 'Identifier' || node.type === 'JSXIdentifier' ? node.name : undefined;
}

/** The attributes of an element or the properties of an object. */
function fieldsOf(node: Node): Fields | undefined {
  if (node.type !== 'JSXElement' && node.type !== 'ObjectExpression') return undefined;
  const fields: Fields = new Map();
  for (const field of node.type === 'JSXElement' ? node.openingElement.attributes : node.properties) {
    if (field.type === 'JSXAttribute') fields.set(nameOf(field.name) ?? '', field.value);
    if (field.type === 'Property')
      fields.set(field.key.type === 'Literal' ? String(field.key.value) : (nameOf(field.key) ?? ''), field.value);
  }
  return fields;
}

/** Leaves out names that are only labels, such as the `b` of `a.b`. */
function childrenOf(node: Node): Node[] {
  const isLabel = (key: string) =>
    node.type === 'JSXAttribute'
      ? key === 'name'
      : /^(key|property)$/.test(key) && 'computed' in node && !node.computed;
  return (visitorKeys[node.type] ?? []).flatMap((key) => (isLabel(key) ? [] : Reflect.get(node, key))).filter(Boolean);
}
