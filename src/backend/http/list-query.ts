import { isObject } from '../../core/json.ts';
import { refuseIntricateJson } from '../../core/json-size.ts';
import { Refusal } from '../../core/refusal.ts';
import { quote } from '../../core/text.ts';

const options = new Set(['where', 'sort', 'search', 'limit', 'cursor', 'total', 'expand']);

function parseWhere(text: string): Record<string, unknown> {
  refuseIntricateJson(Buffer.from(text), 'where');
  try {
    const where = JSON.parse(text);
    if (isObject(where)) return where;
  } catch {
    // Refused below, like any JSON that is not an object.
  }
  throw new Refusal('invalid_input', 'where is not a JSON object: send one such as {"done":false}, URL-encoded.');
}

export const readExpand = (parameters: URLSearchParams) =>
  (parameters.get('expand') ?? '')
    .split(',')
    .map((name) => name.trim())
    .filter(Boolean);

export function readListQuery(parameters: URLSearchParams) {
  const given = (name: string) => parameters.get(name) || undefined;
  const where = new Map(Object.entries(parseWhere(given('where') ?? '{}')));
  for (const [name, value] of parameters) {
    if (options.has(name) ? parameters.getAll(name).length > 1 : where.has(name)) {
      throw new Refusal('invalid_input', `${quote(name)} is given twice: give it once, with "in" for several values.`);
    }
    if (!options.has(name)) where.set(name, value);
  }
  const [limit, total] = [given('limit'), given('total')];
  if (limit && !/^\d+$/.test(limit)) {
    throw new Refusal('invalid_input', `limit is ${quote(limit)}: give a whole number of records.`);
  }
  if (total && !/^(true|false|1|0)$/.test(total)) {
    throw new Refusal('invalid_input', `total is ${quote(total)}: give true or false.`);
  }
  return {
    where: Object.fromEntries(where),
    sort: given('sort'),
    search: given('search'),
    limit: limit ? Number(limit) : undefined,
    cursor: given('cursor'),
    total: total === 'true' || total === '1',
    expand: readExpand(parameters),
  };
}
