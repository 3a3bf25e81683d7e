import { createHash } from 'node:crypto';
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import { Header } from 'tar';

/** A file is its text, or `{ link }` for a symbolic link. */
function tarball(files) {
  const blocks = Object.entries(files).flatMap(([name, file]) => {
    const isLink = typeof file !== 'string';
    const content = Buffer.from(isLink ? '' : file);
    const kind = isLink ? { type: 'SymbolicLink', linkpath: file.link } : { type: 'File' };
    const header = new Header({
      path: `package/${name}`,
      mode: 0o644,
      size: content.length,
      mtime: new Date(0),
      ...kind,
    });
    header.encode();
    return [header.block, content, Buffer.alloc(-content.length & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

/** An npm registry on loopback. `before`, if set, sees each request first, and may hold it or return a status. */
export async function startRegistry() {
  const packuments = new Map();
  const tarballs = new Map();
  const server = createServer(async ({ url, headers }, response) => {
    const path = decodeURIComponent(url.slice(1));
    registry.requests.push({ path, authorization: headers.authorization });
    const status = await registry.before?.(path);
    const body = tarballs.get(path) ?? JSON.stringify(packuments.get(path));
    response.writeHead(status ?? (body ? 200 : 404)).end(status ? '{}' : (body ?? '{}'));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const url = `http://127.0.0.1:${server.address().port}/`;
  const registry = {
    url,
    requests: [],
    /** Points npm here, and away from the machine's own configuration. */
    env: {
      npm_config_registry: url,
      npm_config_userconfig: '/no/user/npmrc',
      npm_config_globalconfig: '/no/global/npmrc',
    },
    publish(name, version, files = {}, fields = {}) {
      const manifest = { name, version, ...fields };
      const index = `export default ${JSON.stringify(`${name}@${version}`)}`;
      const content = tarball({ 'package.json': JSON.stringify(manifest), 'index.js': index, ...files });
      const path = `${name}/-/${version}.tgz`;
      const dist = {
        ...fields.dist,
        tarball: url + path,
        integrity: `sha512-${createHash('sha512').update(content).digest('base64')}`,
      };
      const versions = { ...packuments.get(name)?.versions, [version]: { ...manifest, dist } };
      tarballs.set(path, content);
      packuments.set(name, { name, versions, 'dist-tags': { latest: version } });
    },
    close: () => void server.close().closeAllConnections(),
  };
  return registry;
}
