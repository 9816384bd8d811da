import assert from 'node:assert/strict';
import { cp, mkdir, mkdtemp, readdir, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

describe('a build without its tools', () => {
  let cwd;
  before(async () => {
    cwd = await mkdtemp(join(tmpdir(), 'liza-build-'));
    await cp(new URL('../../scripts', import.meta.url), join(cwd, 'scripts'), { recursive: true });
    await cp(new URL('../../package.json', import.meta.url), join(cwd, 'package.json'));
    await mkdir(join(cwd, 'web'));
    await writeFile(join(cwd, 'tsconfig.json'), '{ "include": [] }');
  });
  after(() => rm(cwd, { recursive: true }));
  const build = (env) => execa(process.execPath, ['scripts/build.js'], { cwd, env });

  it('says to install them, or to pack a git URL before a global install', async () => {
    await assert.rejects(build(), { exitCode: 1, stderr: /^Error: .* Run npm ci/ });
    await assert.rejects(build({ _PACOTE_NO_PREPARE_: 'url' }), { stderr: /^Error: .*npm pack/ });
  });
});

describe('a build that another Node made', () => {
  const root = fileURLToPath(new URL('../..', import.meta.url));
  let cwd;
  before(async () => {
    cwd = await mkdtemp(join(tmpdir(), 'liza-build-'));
    const copying = { recursive: true, filter: (file) => !file.endsWith('.bytecode') };
    for (const name of await readdir(root)) {
      const paths = [join(root, name), join(cwd, name)];
      const isCopied = /^(scripts|bin|dist|.*\.json)$/.test(name);
      await (isCopied ? cp(...paths, copying) : symlink(...paths));
    }
    await writeFile(join(cwd, 'dist/bundles/liza.v18.0.0-linux-x64.bytecode'), '');
  });
  after(() => rm(cwd, { recursive: true }));

  it("gains this one's bytecode, and is not made again", async () => {
    await execa(process.execPath, ['scripts/build.js'], { cwd });
    const files = await readdir(join(cwd, 'dist/bundles'));
    const mine = `${process.version}-${process.platform}-${process.arch}.bytecode`;
    assert.deepEqual(
      files.filter((file) => file.endsWith('.bytecode')),
      ['liza.v18.0.0-linux-x64.bytecode', `liza.${mine}`, `temporal.${mine}`],
    );
  });
});
