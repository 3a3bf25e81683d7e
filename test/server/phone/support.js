import sharp from 'sharp';
import { readZip } from '../../../src/transfer/zip.ts';

/** A published starter app with these files over it. A buffer is a binary file. */
export async function published(server, name, files = {}) {
  const project = await server.owner.project(name);
  const changes = Object.entries(files).map(([path, content]) =>
    Buffer.isBuffer(content) ? { path, content: content.toString('base64'), encoding: 'base64' } : { path, content },
  );
  if (changes.length > 0) await project.call('change_files', { changes });
  const { url } = await project.call('publish_project');
  return { ...project, url, get: (path, headers) => server.visit(url + path, { headers }) };
}

/** The native kit's files by path. */
export async function kitOf(server, project) {
  const { downloadUrl } = await project.call('get_phone_app', { way: 'native' });
  const entries = await readZip(new Blob([(await server.visit(downloadUrl)).bytes]));
  const files = {};
  for (const { name, read } of entries) files[name] = Buffer.from(await read());
  return files;
}

/** A picture's pixels. `at` takes shares of its width and height, and gives RGBA in hex. */
export async function pixelsOf(picture) {
  const { data, info } = await sharp(picture)
    .toColourspace('srgb')
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  const { width, height } = info;
  function at(x, y) {
    const start = (Math.floor(y * height) * width + Math.floor(x * width)) * 4;
    return data.toString('hex', start, start + 4);
  }
  return { data, width, height, at };
}
