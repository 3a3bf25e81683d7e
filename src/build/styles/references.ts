import { CssSyntaxError, type Node, parse } from 'postcss';
import parseValue from 'postcss-value-parser';
import type { Fault } from '../problems.ts';

/** A place where a stylesheet names another file. */
export interface Reference {
  kind: 'import' | 'reference' | 'url' | 'source';
  target: string;
  line: number;
  /** The span of the name, with its quotes or `url()`. */
  start: number;
  end: number;
  /** The span of the whole rule. */
  rule: [start: number, end: number];
}

export interface ParsedCss {
  text: string;
  references: Reference[];
  faults: Fault[];
}

export function parseCss(text: string): ParsedCss {
  const parsed: ParsedCss = { text, references: [], faults: [] };
  try {
    // Without `map: false`, a sourceMappingURL comment makes PostCSS read the file that it names.
    parse(text, { map: false }).walk((node) => {
      if (node.type === 'decl' && /(url|image-set)\(/i.test(node.value)) collect(parsed, node, 'url');
      if (node.type !== 'atrule') return;
      const name = node.name.toLowerCase();
      if (name === 'import' || name === 'reference') collect(parsed, node, name);
      if (name === 'source' && !node.params.startsWith('not')) collect(parsed, node, 'source');
      const refuse = (message: string) => void parsed.faults.push({ line: node.source?.start?.line ?? 1, message });
      if (name === 'plugin' || name === 'config')
        refuse(`@${name} is not supported, because it would run code on the server. Use @theme and @utility instead.`);
      if (name === 'tailwind' && /^(base|components)$/.test(node.params))
        refuse(
          'This is Tailwind 3 syntax, and apps use Tailwind 4. Replace the @tailwind lines with @import "tailwindcss";',
        );
    });
  } catch (error) {
    if (!(error instanceof CssSyntaxError)) throw error;
    const message = `This CSS is not valid: ${error.reason}. Check the brackets, quotes and semicolons from this line on.`;
    parsed.faults.push({ line: error.line ?? 1, message });
  }
  return parsed;
}

function collect({ text, references }: ParsedCss, { source }: Node, kind: Reference['kind']): void {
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
    });
  const value = parseValue(text.slice(...rule));
  const quoted = value.nodes.find(({ type }) => type === 'string');
  if (quoted && kind !== 'url') add(kind, quoted, quoted.value);
  value.walk((node) => {
    if (node.type !== 'function') return;
    const name = node.value.toLowerCase();
    const strings = node.nodes.filter(({ type }) => type === 'string');
    if (name === 'url') add(kind, node, node.nodes[0]?.value);
    if (name === 'source' && kind === 'import') for (const path of strings) add('source', path, path.value);
    if (name.endsWith('image-set')) for (const image of strings) add('url', image, image.value);
  });
}
