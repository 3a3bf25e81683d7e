import { AtRule, type ChildNode, type Root } from 'postcss';
import parseValue from 'postcss-value-parser';
import { tailwind3 } from './internals.ts';

/** The first text with its imports in place, each node still knowing its file and line. */
export function inlineImports(texts: ReadonlyMap<string, string>): Root {
  const seen = new Set<string>();

  function inline(id: string): Root {
    const root = tailwind3().parse(texts.get(id) ?? '');
    // Given as `from`, the id would be made a path of the server's disk.
    if (root.source) root.source.input.file = id;
    root.walkAtRules('config', (rule) => void rule.remove());
    const imports: AtRule[] = [];
    root.walkAtRules(/^import$/i, (rule) => void imports.push(rule));
    for (const rule of imports) {
      const [target, ...conditions] = parseValue(rule.params).nodes.filter(({ type }) => type !== 'space');
      if (seen.has(rule.params)) rule.remove();
      else if (target && texts.has(target.value)) {
        seen.add(rule.params);
        rule.replaceWith(wrap([...inline(target.value).nodes], conditions));
      }
    }
    return root;
  }

  const [first = ''] = texts.keys();
  return inline(first);
}

function wrap(nodes: ChildNode[], conditions: parseValue.Node[]): ChildNode[] {
  const [first, ...rest] = conditions;
  if (!first) return nodes;
  const inside = first.type === 'function' ? parseValue.stringify(first.nodes) : '';
  if (first.value === 'layer') return [new AtRule({ name: 'layer', params: inside }).append(wrap(nodes, rest))];
  if (first.value === 'supports')
    return [new AtRule({ name: 'supports', params: `(${inside})` }).append(wrap(nodes, rest))];
  const params = conditions.map((node) => parseValue.stringify(node)).join(' ');
  return [new AtRule({ name: 'media', params }).append(nodes)];
}
