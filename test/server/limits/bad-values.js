/** Bad input, as JSON text, since some of it is not a value that JavaScript would write. */

export const nested = (levels, open = '[', close = ']') => `${open.repeat(levels)}0${close.repeat(levels)}`;

const texts = [
  ...[
    '',
    ' ',
    '\0',
    'a\0b',
    '\ud800',
    'a\udfffb',
    '\uffff',
    '\ufeff',
    '\r\n',
    '\u202e',
    '😀',
    'İß',
    '\ufdfa'.repeat(90),
  ],
  ...['%', '%00', '_%\\', "'; --", '"', '<b>', '$&', '(?<', '[', '*', '__proto__', 'constructor', 'toString'],
  ...['.', '..', '/', '//', '../a', 'a//b', 'C:\\a', '/\\[', 'a:b', '.env', 'package.json', 'backend.json', 'src'],
  ...['-1', '1e999', '2147483648', '9'.repeat(30), 'NaN', 'null', 'true', 'latest', 'users', '0000-00-00'],
  ...['00000000-0000-0000-0000-000000000000', 'a@b', 'a\0@example.com', 'xn--', 'xn--a.example', '=', 'AA=A'],
  ...[101, 241, 3000].map((length) => 'x'.repeat(length)),
  // Postgres refuses an index entry that does not compress to under 2,700 bytes.
  Array.from({ length: 1100 }, (_, index) => String.fromCodePoint(0x4e00 + ((index * index * 7919) % 20_000))).join(''),
].map((text) => JSON.stringify(text));

const numbers =
  '0 -0 -1 0.5 1e-999 32768 2147483647 2147483648 4294967296 9007199254740991 1e19 1e308 1e999 -1e999'.split(' ');

const shapes = [
  ...['null', 'true', 'false', '[]', '{}', '[null]', '[[]]', '[{}]', '["\\u0000"]', '[1e999]', '{"":0}'],
  ...['{"toString":1}', '{"__proto__":{"a":1}}', '{"length":1e9}', '{"\\u0000":"\\ud800"}'],
  ...[31, 33, 60, 65, 3000].map((levels) => nested(levels)),
  ...[33, 1500].map((levels) => nested(levels, '{"a":', '}')),
];

/** What may stand in an address but is not percent-encoded UTF-8. */
const brokenEncodings = '% %zz %00 %ff %c0%af %ed%a0%80 %2f %2e%2e %25%30%30 %0d%0a .. \\ ;a {a} é'.split(' ');

/** JSON that is written as it is. */
class Raw {
  constructor(json) {
    this.json = json;
  }
}

export function toJson(value) {
  if (value instanceof Raw) return value.json;
  if (Array.isArray(value)) return `[${value.map(toJson)}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  return `{${Object.entries(value).map(([name, inner]) => `${JSON.stringify(name)}:${toJson(inner)}`)}}`;
}

export function createSpoiler(seed) {
  let state = seed;
  function random() {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  }
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const oneIn = (times) => random() * times < 1;

  /** Mostly of the right type, since that gets past the first check. */
  function badFor(good) {
    if (typeof good === 'string' && oneIn(5)) return good + JSON.parse(pick(texts));
    const alike = { string: texts, number: numbers }[typeof good];
    return new Raw(pick(alike && !oneIn(4) ? alike : pick([texts, numbers, shapes])));
  }

  /** Spoils one place in a value, at any depth. */
  function spoil(value) {
    const names = typeof value === 'object' && value !== null && !(value instanceof Raw) ? Object.keys(value) : [];
    if (names.length === 0 || oneIn(20)) return badFor(value);
    const name = pick(names);
    if (Array.isArray(value)) return value.with(Number(name), spoil(value[name]));
    const { [name]: inner, ...others } = value;
    if (oneIn(25)) return others;
    return oneIn(25) ? { ...value, [JSON.parse(pick(texts))]: inner } : { ...value, [name]: spoil(inner) };
  }

  function inAddress(value) {
    if (value instanceof Raw && oneIn(5)) return pick(brokenEncodings);
    const json = toJson(value);
    return encodeURIComponent((json.startsWith('"') ? JSON.parse(json) : json).toWellFormed());
  }

  /** Now and then cut short, or in another encoding. */
  function asBody(text) {
    const bytes = Buffer.from(text);
    if (!oneIn(15)) return bytes;
    const at = Math.floor(random() * bytes.length);
    return pick([
      () => bytes.subarray(0, at),
      () => Buffer.from(bytes).fill(pick([0, 0xff, 0xc0, 0x22, 0x5c]), at, Math.min(at + 1, bytes.length)),
      () => Buffer.from(`\ufeff${text}`, pick(['utf8', 'utf16le'])),
    ])();
  }

  /** A value that fits a JSON Schema. `known` has real ones, by name. */
  function example(schema, known, name) {
    if (known[name]) return pick(known[name]);
    if (schema.enum) return pick(schema.enum);
    if (schema.type === 'array') return [example(schema.items ?? {}, known, `${name}[]`)];
    if (schema.type === 'object') {
      const wanted = Object.entries(schema.properties ?? {}).filter(
        ([inner]) => schema.required?.includes(inner) || oneIn(2),
      );
      return Object.fromEntries(wanted.map(([inner, of]) => [inner, example(of, known, inner)]));
    }
    return { integer: schema.minimum ?? 1, number: 0, boolean: oneIn(2) }[schema.type] ?? 'tea';
  }

  return { pick, oneIn, badFor, spoil, inAddress, asBody, example };
}
