import { eachRecord } from '../backend/records/read.ts';
import type { StoredFile } from '../backend/records/upload.ts';
import type { Space } from '../backend/space.ts';
import { listAppUsers } from '../backend/users/users.ts';
import { stages } from '../core/backend.ts';
import { eachFile, type FileRef } from '../core/tree.ts';
import type { Project } from '../store/schema.ts';
import type { Store } from '../store/store.ts';
import { findSpace } from './owner-space.ts';
import type { ZipFile } from './zip.ts';

const usersInPage = 1000;
const chunkCharacters = 64 * 1024;

export async function* eachUserPage(space: Space) {
  for (let offset = 0; ; offset += usersInPage) {
    const { users } = await listAppUsers(space, offset, usersInPage);
    yield users;
    if (users.length < usersInPage) return;
  }
}

/** Each stage's users, records and uploads. A file must be read to its end before the next is asked for. */
export async function* dataFiles(store: Store, project: Project): AsyncGenerator<ZipFile> {
  for (const stage of stages) {
    const space = (await findSpace(store, project, stage))?.space;
    if (!space) continue;
    const uploads = new Map<string, FileRef>();
    yield [`${stage}/users.jsonl`, userLines(space)];
    for await (const [name, lines] of recordFiles(space, uploads)) yield [`${stage}/records/${name}.jsonl`, lines];
    for await (const [path, content] of eachFile({ tree: uploads, read: store.readBlobs })) {
      yield [`${stage}/${path}`, content];
    }
  }
}

const lineOf = (value: unknown) => `${JSON.stringify(value)}\n`;

async function* userLines(space: Space) {
  for await (const users of eachUserPage(space)) yield Buffer.from(users.map(lineOf).join(''));
}

/** A visitor chose the name, so only what every file system takes is kept of it. */
function pathOf({ hash, name }: StoredFile): string {
  const plain = name.replace(/[^\w.-]+/g, '_').replace(/\.+$/, '');
  return `uploads/${hash.slice(0, 32)}-${plain.slice(-80).toLowerCase()}`;
}

/** Splits one pass over the records into a file for each collection, and notes their uploads on the way. */
async function* recordFiles(space: Space, uploads: Map<string, FileRef>): AsyncGenerator<ZipFile> {
  const records = eachRecord(space);
  let next = await records.next();

  async function* linesOf(collection: string) {
    let chunk = '';
    for (; !next.done && next.value.collection === collection; next = await records.next()) {
      const { record, files } = next.value;
      for (const [field, value] of Object.entries(record)) {
        const file = files.find(([, stored]) => stored === value)?.[1];
        if (!file) continue;
        uploads.set(pathOf(file), file);
        record[field] = { name: file.name, type: file.type, bytes: file.bytes, path: pathOf(file) };
      }
      chunk += lineOf(record);
      if (chunk.length < chunkCharacters) continue;
      yield Buffer.from(chunk);
      chunk = '';
    }
    yield Buffer.from(chunk);
  }

  // Names that differ only by case would be one file on macOS and Windows.
  const seen: string[] = [];
  while (!next.done) {
    const { collection } = next.value;
    const earlier = seen.filter((name) => name === collection.toLowerCase()).length;
    seen.push(collection.toLowerCase());
    yield [earlier > 0 ? `${collection}.${earlier + 1}` : collection, linesOf(collection)];
  }
}
