import type MagicString from 'magic-string';
import type { CallExpression, Node } from 'oxc-parser';
import type { Survey } from './survey.ts';

/** Code that names files without an import statement. Which files those are is not known to a compiled module. */
export type Form =
  | { kind: 'glob'; patterns: string[]; eager: boolean; name?: string; query: string; base?: string }
  /** `new URL('./x', import.meta.url)`. */
  | { kind: 'url'; worker: boolean }
  /** A path with variables in it, given as the fixed texts around them. */
  | { kind: 'computed-import' | 'computed-url'; texts: string[] };

export interface FormWriter {
  output: MagicString;
  /** Each returns the code that reads the result. */
  request(specifier: string, form: Form, at: Node): string;
  load(specifier: string, at: Node): string;
  refuse(at: Node, message: string): void;
}

export function rewriteForms(survey: Survey, { output, request, load, refuse }: FormWriter): void {
  for (const node of survey.lazyImports) {
    const texts = textsOf(node.source);
    const [start = ''] = texts;
    if (texts.length === 1) output.overwrite(node.start, node.end, load(start, node));
    else if (startsWithFolder(start))
      output.update(node.start, node.source.start, `${request(start, { kind: 'computed-import', texts }, node)}(`);
  }
  for (const node of survey.urls) {
    const [path] = node.arguments as [Node];
    const texts = textsOf(path);
    const [start = ''] = texts;
    if (texts.length === 1 && !/^([a-z][a-z\d+.-]*:|\/\/|#|$)/i.test(start)) {
      const form = { kind: 'url', worker: survey.workerUrls.has(node) } as const;
      output.overwrite(path.start, path.end, request(start, form, node));
    } else if (startsWithFolder(start))
      output
        .prependRight(path.start, `${request(start, { kind: 'computed-url', texts }, node)}(`)
        .appendLeft(path.end, ')');
  }
  for (const node of survey.globs) {
    const form = globOf(node);
    if (form) output.overwrite(node.start, node.end, `${request('import.meta.glob', form, node)}()`);
    else
      refuse(node, 'import.meta.glob is read when the app is built. Write its patterns and options out in the call.');
  }
}

const startsWithFolder = (text: string) => /^(?!\/\/)[^:]*\//.test(text);

/** The fixed texts of an expression, with a variable part between each two. */
function textsOf(node: Node): string[] {
  if (node.type === 'Literal') return [String(node.value)];
  if (node.type === 'TemplateLiteral') return node.quasis.map(({ value }) => value.cooked ?? '');
  if (node.type !== 'BinaryExpression' || node.operator !== '+') return ['', ''];
  const [left, [joined, ...right]] = [textsOf(node.left), textsOf(node.right)];
  return [...left.slice(0, -1), `${left.at(-1)}${joined}`, ...right];
}

const variable = Symbol('variable');

/** The value of an expression that is made of literals alone. */
function literalOf(node: Node | null): unknown {
  if (node?.type === 'Literal') return node.value;
  if (node?.type === 'TemplateLiteral' && node.expressions.length === 0) return textsOf(node)[0];
  if (node?.type === 'ArrayExpression') return node.elements.map(literalOf);
  if (node?.type !== 'ObjectExpression') return variable;
  const entries = node.properties.map((field) =>
    field.type === 'Property' && !field.computed
      ? [field.key.type === 'Identifier' ? field.key.name : literalOf(field.key), literalOf(field.value)]
      : ['', variable],
  );
  return entries.some(([, value]) => value === variable) ? variable : Object.fromEntries(entries);
}

function globOf(call: CallExpression): Form | undefined {
  const [first, options = {}] = call.arguments.map(literalOf);
  const patterns = [first].flat();
  if (!patterns.every((pattern) => typeof pattern === 'string') || typeof options !== 'object') return undefined;
  const { eager, import: name, as, query = as ?? '', base } = { ...options } as Record<string, unknown>;
  const text = typeof query === 'string' ? query.replace(/^\?/, '') : Object.keys(query ?? {}).join('&');
  const imported = as === 'raw' || as === 'url' ? 'default' : name;
  return {
    kind: 'glob',
    patterns,
    eager: eager === true,
    name: typeof imported === 'string' && imported !== '*' ? imported : undefined,
    query: text && `?${text}`,
    base: typeof base === 'string' ? base : undefined,
  };
}
