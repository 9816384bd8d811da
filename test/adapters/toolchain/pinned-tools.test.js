import assert from 'node:assert/strict';
import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pinnedTools } from '#dist/adapters/toolchain/pinned-tools.js';
import { createRepository } from '#support/repository.js';
import { enterThrowawayHome } from '#support/throwaway-home.js';

describe('pinned tools', () => {
  let home, repo;
  beforeEach(async () => {
    home = await enterThrowawayHome();
    repo = await createRepository();
  });
  afterEach(async () => {
    await home.remove();
    await repo.remove();
  });

  async function foldersFor(files) {
    await repo.write(files);
    const { PATH } = process.env;
    process.env.PATH = '/nowhere';
    return pinnedTools({ home: home.path('project') }, repo.root).finally(
      () => (process.env.PATH = PATH),
    );
  }
  const shimOf = async (name, files) => readFile(join((await foldersFor(files))[0], name), 'utf8');
  const pinned = (packageManager) => ({ 'package.json': JSON.stringify({ packageManager }) });

  it('fetch a missing package manager in the version that the project names', async () => {
    assert.match(await shimOf('pnpm', pinned('pnpm@9.1.0+sha512.abc')), /--package=pnpm@9\.1\.0 /);
    assert.match(
      await shimOf('yarn', pinned('yarn@4.5.0')),
      /--package=@yarnpkg\/cli-dist@4\.5\.0 /,
    );
  });

  it("go by the lockfile's format where the pin is no version", async () =>
    assert.match(
      await shimOf('pnpm', {
        ...pinned('pnpm@1.0.0; touch x'),
        'pnpm-lock.yaml': "lockfileVersion: '6.0'",
      }),
      /--package=pnpm@8 /,
    ));

  it('take the newest Node of nvm that fits .nvmrc', async () => {
    const shelf = join((process.env.NVM_DIR = home.path('nvm')), 'versions/node');
    for (const version of ['v16.9.0', 'v16.20.1', 'v18.1.0'])
      await mkdir(join(shelf, version), { recursive: true });
    const folders = await foldersFor({ '.nvmrc': '16\r\n' }).finally(
      () => delete process.env.NVM_DIR,
    );
    assert.deepEqual(folders, [join(shelf, 'v16.20.1/bin')]);
  });
});
