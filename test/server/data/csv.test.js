import { parse } from 'csv-parse/sync';
import * as fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { useSetherion } from '../../support/server.js';
import { appWith } from './support.js';

const server = useSetherion();
let app;
beforeAll(async () => {
  app = await appWith(server);
});

const fieldsOf = ({ id, owner, createdAt, updatedAt, photo, ...fields }) => fields;
const sorted = (records) => records.map((record) => JSON.stringify(fieldsOf(record))).sort();

/** The live records, which are then deleted. */
async function take() {
  const records = await app.list();
  const changes = records.map(({ id }) => ({ id, delete: true }));
  if (changes.length > 0) await app.call('change_records', { collection: 'menu', changes });
  return records;
}

const clean = 'name,unitPrice,vegan,since,size\nCafé,1234.5,true,2027-03-04,Small\nTea,2,false,2027-03-25,\n';

test.each([
  ['a clean file', clean],
  ['a byte-order mark and CRLF', `\uFEFF${clean.replaceAll('\n', '\r\n')}`],
  ['old Mac line ends', clean.replaceAll('\n', '\r')],
  ['a long blank end', clean + ',,,,\r\n'.repeat(50_000)],
  ['a Markdown fence', `\`\`\`csv\n${clean}\`\`\`\n`],
  ['tabs', clean.replaceAll(',', '\t')],
  ['a sep= line', `\uFEFFsep=;\r\n${clean.replaceAll(',', ';')}`],
  ['spaces after commas', clean.replaceAll(',', ', ')],
  ['quotes everywhere', clean.replace(/^.+$/gm, (line) => `"${line.replaceAll(',', '","')}"`)],
  ['a title, and blank rows and columns', `Our menu,,\n,,\n${clean.replace(/^(.+)$/gm, ',$1,,\n')}`],
  ['German', 'Name; Unit Price ;VEGAN;since;size\nCafé;1.234,50 €;TRUE;4.3.2027;small\nTea;2;;25.03.2027;\n'],
  ['American', 'name,unit_price,vegan,since,size\nCafé,"$1,234.50",Yes,3/4/2027,Small\nTea,2,No,3/25/2027\n'],
  ['named months', 'name,unitPrice,vegan,since,size\nCafé,1234.5,1,4-Mar-2027,Small\nTea,2,0,"March 25, 2027",\n'],
])('imports %s', async (_, file) => {
  expect(await app.importCsv(file)).toMatchObject({ ok: true, created: 2 });
  expect(sorted(await take())).toEqual(
    sorted([
      { name: 'Café', unitPrice: 1234.5, vegan: true, since: '2027-03-04', size: 'Small', extra: null },
      { name: 'Tea', unitPrice: 2, vegan: false, since: '2027-03-25', size: null, extra: null },
    ]),
  );
});

test.each([
  ['name,since\nTea,2027-01-01\n\nBun,03/04/2027', /row 4\. since has "03\/04\/2027".*date_order/],
  ['since\n25/04/2027\n04/25/2027\n03/04/2027', /row 4.*date_order/],
  ['name;unitPrice\nTea;1.234', /row 2.*1\.234 or 1234.*decimal_mark/],
  ['name,unitPrice\nTea,"1,234"', /row 2.*decimal_mark/],
  ['unitPrice\n12345678901234567891', /more digits/],
  ['since\n2027-03-04 09:30', /time zone/],
  ['since\n2027-03-04 09:00-17:00', /range of times/],
  ['since\n3/25/27', /four-digit year/],
  ['name,since\n"Two\nlines",\nBun,2027-02-30', /row 3\. .*since/],
  ['name,size\nTea,Small\nBun,Huge', /row 3\. .*size/],
  ['name,vegan\nTea,maybe', /row 2.*TRUE or FALSE/],
  ['name,unitPrice\nTea,4,50', /Row 2 has "50" in a column with no name/],
  ['name,colour\nTea,green', /"colour" is no field/],
  ['name,Name\na,b', /two columns/],
  ['id,name\n1,a\n1,b', /row 3\. Row 2 has the id/],
  ['name\nTea\n"Bun\nPie\n', /Row 3 .* not closed/],
  ['name,unitPrice\nTea,2\nBun,1.5\nTotal,3.5', /row 4.*adds up/],
  ['Tea,2\n', /no header/],
  ['', /empty/],
  [Buffer.from('name\nCafé', 'latin1'), /UTF-8/],
  [Buffer.from('\uFEFFname\nTea', 'utf16le'), /UTF-8/],
  [`name\n${'a\n'.repeat(10_001)}`, /more than 10,000 rows/],
])('refuses file %#, names the cause and imports nothing', async (file, cause) => {
  expect((await app.importCsv(file)).error).toMatch(cause);
  expect(await take()).toEqual([]);
});

test.each(['+01:00', '+0100'])('reads a time whose zone is written %s', async (zone) => {
  expect(await app.importCsv(`name,since\nTea,2027-03-04T09:30:00${zone}`)).toMatchObject({ ok: true, created: 1 });
  expect(await take()).toMatchObject([{ since: '2027-03-04T08:30:00.000Z' }]);
});

test('one column among blank ones keeps no separators', async () => {
  await app.importCsv('name;;\nTea;;\nBun;;');
  expect(await take()).toMatchObject([{ name: 'Bun' }, { name: 'Tea' }]);
});

test('a convention settles what a file leaves open', async () => {
  await app.importCsv('unitPrice;since\n1.234;03/04/2027', 'decimal_mark=comma&date_order=day-first');
  expect(await take()).toMatchObject([{ unitPrice: 1234, since: '2027-04-03' }]);
});

const risky = [
  '=1+1',
  '+49 30',
  '-x',
  '@a',
  '\t=1',
  ' =1',
  "'=1",
  '007',
  '1/2',
  '1e5',
  'TRUE',
  'Mar 1',
  '1234567890123456',
];

test('text stays text in a spreadsheet, and numbers stay numbers', async () => {
  await app.create(risky.map((name) => ({ name, unitPrice: -1.5 })));
  const { bytes, text } = await app.exportCsv();
  expect(text).toMatch(/^\uFEFFid,name,.*\r\n/);
  const cells = parse(bytes, { bom: true, columns: true }).map(({ name, unitPrice }) => [name, unitPrice]);
  expect(cells.sort()).toEqual(risky.map((name) => [`'${name}`, '-1.5']).sort());

  const edited = text.replace("'007,-1.5", "'007,3");
  expect(await app.importCsv(edited)).toMatchObject({ created: 0, updated: 1, unchanged: risky.length - 1 });
  expect(await take()).toContainEqual(expect.objectContaining({ name: '007', unitPrice: 3 }));
});

test('an export imports back unchanged, over its records or without them', async () => {
  const piece = fc.constantFrom(...risky, "'", '"', ',', ';', '\n', '\r\n', '\r', ' ', 'é😀', 'sep=;', '\uFEFF');
  const text = fc.array(piece, { maxLength: 3 }).map((pieces) => pieces.join(''));
  const record = fc.record({
    name: fc.option(text),
    unitPrice: fc.option(fc.oneof(fc.double({ noNaN: true, noDefaultInfinity: true }), fc.constant(1.234))),
    vegan: fc.option(fc.boolean()),
    since: fc.constantFrom(null, '2027-03-04', '2027-03-04T00:00:00.000Z'),
    extra: fc.oneof(text, fc.jsonValue({ maxDepth: 2 })),
  });
  const property = fc.asyncProperty(fc.array(record, { minLength: 1, maxLength: 20, size: 'max' }), async (records) => {
    await take();
    await app.create(records);
    const { bytes } = await app.exportCsv();
    expect(await app.importCsv(bytes)).toMatchObject({ created: 0, updated: 0 });
    const before = await take();
    expect(await app.importCsv(bytes)).toMatchObject({ created: records.length });
    expect(sorted(await take())).toEqual(sorted(before));
  });
  await fc.assert(property, { seed: 6, numRuns: 20 });
});

test('a long file goes in and out whole', async () => {
  const large = await appWith(server);
  const names = Array.from({ length: 1200 }, (_, index) => `Item ${index}`);
  expect(await large.importCsv(['name', ...names].join('\n'))).toMatchObject({ created: 1200 });
  const rows = parse((await large.exportCsv()).bytes, { bom: true, columns: true });
  expect(rows.map(({ name }) => name).sort()).toEqual(names.sort());
});
