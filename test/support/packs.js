import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { stringify } from 'yaml';
import { packagePath } from '#dist/adapters/system/places.js';

export const EXAMPLE_PACK = packagePath('examples', 'pack');

export const manifest = (fields) => ({
  'liza-pack.yaml': stringify({ format: 1, name: 'tidy', ...fields }),
});

export const skill = (name) => ({
  [`skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: Does it.\n---\nSteps.\n`,
});

export async function writeFolder(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), content);
  }
  return folder;
}

/** An npm registry on loopback that holds one package. */
export async function startRegistry(name) {
  const tarballs = new Map();
  const server = createServer((request, response) => {
    const path = decodeURIComponent(request.url);
    const tarball = tarballs.get(/\/-\/(.*)\.tgz$/.exec(path)?.[1]);
    if (tarball) return response.end(tarball);
    response.writeHead(path === `/${name}` ? 200 : 404, { 'content-type': 'application/json' });
    const versions = [...tarballs].map(([version, bytes]) => {
      const integrity = `sha512-${createHash('sha512').update(bytes).digest('base64')}`;
      return [version, { name, version, dist: { integrity, tarball: `${url}-/${version}.tgz` } }];
    });
    const tags = { latest: [...tarballs.keys()].at(-1) };
    response.end(
      JSON.stringify({ name, 'dist-tags': tags, versions: Object.fromEntries(versions) }),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/`;
  return {
    url,
    publish: (version, bytes) => tarballs.set(version, bytes),
    close: () => server.close(),
  };
}
