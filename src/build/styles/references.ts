import { type AtRule, CssSyntaxError, type Declaration, parse } from 'postcss';
import parseValue from 'postcss-value-parser';
import type { Fault } from '../problems.ts';

/** A place where a stylesheet names another file. */
export interface Reference {
  kind: 'import' | 'reference' | 'url' | 'source' | 'config' | 'plugin';
  target: string;
  line: number;
  /** The span of the name, with its quotes or `url()`. */
  start: number;
  end: number;
  /** The span of the whole rule. */
  rule: [start: number, end: number];
  /** The declarations in a `@plugin` rule's block. */
  options?: Record<string, unknown>;
}

export interface ParsedCss {
  text: string;
  references: Reference[];
  faults: Fault[];
  /** The line of the first directive that only Tailwind 3 has. */
  tailwind3Line?: number;
}

export function parseCss(text: string): ParsedCss {
  const parsed: ParsedCss = { text, references: [], faults: [] };
  try {
    // Without `map: false`, a sourceMappingURL comment makes PostCSS read the file that it names.
    parse(text, { map: false }).walk((node) => {
      if (node.type === 'decl' && /(url|image-set)\(/i.test(node.value)) collect(parsed, node, 'url');
      if (node.type !== 'atrule') return;
      const name = node.name.toLowerCase();
      if (name === 'import' || name === 'reference' || name === 'config' || name === 'plugin')
        collect(parsed, node, name);
      if (name === 'source' && !node.params.startsWith('not')) collect(parsed, node, 'source');
      if (name === 'tailwind' && /^(base|components)$/.test(node.params))
        parsed.tailwind3Line ??= node.source?.start?.line;
    });
  } catch (error) {
    if (!(error instanceof CssSyntaxError)) throw error;
    parsed.faults.push(cssFault(error));
  }
  return parsed;
}

export function cssFault({ reason, line = 1 }: { reason: string; line?: number }): Fault {
  return {
    line,
    message: `This CSS is not valid: ${reason}. Check the brackets, quotes and semicolons from this line on.`,
  };
}

function optionsOf({ nodes }: AtRule): Reference['options'] {
  const plain = (value: string) =>
    /^(true|false|null|-?\d+(\.\d+)?)$/.test(value) ? JSON.parse(value) : value.replace(/^(['"])(.*)\1$/, '$2');
  return (
    nodes && Object.fromEntries(nodes.flatMap((node) => (node.type === 'decl' ? [[node.prop, plain(node.value)]] : [])))
  );
}

function collect({ text, references }: ParsedCss, owner: AtRule | Declaration, kind: Reference['kind']): void {
  const { source } = owner;
  if (!source?.start || !source.end) return;
  const { offset, line } = source.start;
  const rule: Reference['rule'] = [offset, source.end.offset];
  const add = (as: Reference['kind'], node: parseValue.Node, target = '') =>
    references.push({
      kind: as,
      target: target.replace(/\\([ ()'"])/g, '$1'),
      line: line + text.slice(offset, offset + node.sourceIndex).split('\n').length - 1,
      start: offset + node.sourceIndex,
      end: offset + node.sourceEndIndex,
      rule,
      options: owner.type === 'atrule' && kind === 'plugin' ? optionsOf(owner) : undefined,
    });
  const value = parseValue(text.slice(...rule));
  const quoted = value.nodes.find(({ type }) => type === 'string');
  if (quoted && kind !== 'url') add(kind, quoted, quoted.value);
  if (kind === 'config' || kind === 'plugin') return;
  value.walk((node) => {
    if (node.type !== 'function') return;
    const name = node.value.toLowerCase();
    const strings = node.nodes.filter(({ type }) => type === 'string');
    if (name === 'url') add(kind, node, node.nodes[0]?.value);
    if (name === 'source' && kind === 'import') for (const path of strings) add('source', path, path.value);
    if (name.endsWith('image-set')) for (const image of strings) add('url', image, image.value);
  });
}
