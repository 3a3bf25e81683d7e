import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { crc32, deflateRawSync } from 'node:zlib';

export const site = {
  'index.html': '<!doctype html><title>Café</title><h1>Café</h1><script type="module" src="/src/main.js"></script>',
  'package.json': '{}\n',
  'src/main.js': 'document.title = "Open";\n',
};

const numbers = (...fields) =>
  Buffer.concat(
    fields.map(([width, value]) => {
      const bytes = Buffer.alloc(width);
      bytes.writeUIntLE(value, 0, width);
      return bytes;
    }),
  );

/** A zip written byte by byte, since no library makes other programs' oddities. `system` is 0 for Windows, 3 for Unix. */
export function zipOf(entries, { system = 3, comment = '' } = {}) {
  const [bodies, directory] = [[], []];
  let offset = 0;
  for (const { name, content = '', flags = 0, mode = 0o100644, size, crc } of entries) {
    const [rawName, data] = [Buffer.from(name), Buffer.from(content)];
    const packed = data.length > 0 ? deflateRawSync(data) : data;
    const kind = numbers([2, 20], [2, flags], [2, data.length > 0 ? 8 : 0], [4, 0x50210000]);
    const sizes = numbers(
      [4, crc ?? crc32(data)],
      [4, packed.length],
      [4, size ?? data.length],
      [2, rawName.length],
      [2, 0],
    );
    const place = numbers([6, 0], [2, 0], [2, system === 3 ? mode : 0], [4, offset]);
    bodies.push(Buffer.concat([numbers([4, 0x04034b50]), kind, sizes, rawName, packed]));
    directory.push(Buffer.concat([numbers([4, 0x02014b50], [1, 20], [1, system]), kind, sizes, place, rawName]));
    offset += bodies.at(-1).length;
  }
  const [list, total] = [Buffer.concat(directory), entries.length];
  const end = numbers(
    [4, 0x06054b50],
    [4, 0],
    [2, total],
    [2, total],
    [4, list.length],
    [4, offset],
    [2, comment.length],
  );
  return Buffer.concat([...bodies, list, end, Buffer.from(comment)]);
}

export const entriesOf = (files, spell = (path) => path) =>
  Object.entries(files).map(([path, content]) => ({ name: spell(path), content }));

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** A folder's texts by path, less its memory. */
export const filesIn = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && entry.name !== '.setherion.json')
      .map((entry) => join(entry.parentPath, entry.name))
      .map((file) => [relative(folder, file), readFileSync(file, 'utf8')]),
  );

export async function hashesOf(account, id) {
  const { files } = (await account.rest('GET', `/projects/${id}/hashes`)).json;
  return Object.fromEntries(files.map(({ path, hash }) => [path, hash]));
}
