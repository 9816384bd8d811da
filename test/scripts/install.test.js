import assert from 'node:assert/strict';
import { existsSync, readdirSync } from 'node:fs';
import { cp, mkdir, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { createRepository } from '#support/repository.js';
import { scenario } from '#support/scenario.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const NOBODY = 65_534;
const INSTALL = [
  'install',
  '--no-audit',
  '--no-fund',
  '--fetch-retry-mintimeout=500',
  '--fetch-retry-maxtimeout=2000',
];
const CERTIFICATES = { NODE_EXTRA_CA_CERTS: process.env.LIZA_TEST_CA_CERTS };
const NOT_SOURCE = ['.git', '.cache', 'node_modules', 'dist', 'oclif.manifest.json', 'test'];

const PROGRAM = `
import { Liza, type Gate, type Task } from 'liza';

export const gate: Gate = { judge: ({ files }) => files.map((path) => ({ path, message: 'No' })) };
const liza = new Liza({ cwd: '../repo' });
await liza.addTasks([{ id: 'sum', desc: 'Sum', done: 'It sums' }]);
await liza.run();
const task: Task = await liza.task('sum');
// @ts-expect-error The types are real ones.
const wrong: number = task.status;
console.log(wrong);
`;

function assertNoTestTools(liza, ...others) {
  const has = (name) =>
    [join(liza, 'node_modules'), ...others].some((folder) => existsSync(join(folder, name)));
  assert.deepEqual(['execa', 'mocha', 'eslint', 'fast-check'].filter(has), ['execa']);
  assert.deepEqual(
    readdirSync(liza).filter((name) => ['test', 'scripts', 'cli', 'examples'].includes(name)),
    [],
  );
  assert.ok(existsSync(join(liza, 'dist/workflows.bundle.js')));
}

describe('an installed Liza', () => {
  it('merges a task for an ordinary user who installed its tarball', () =>
    scenario({}, async ({ folder, home, repo, env }) => {
      const packed = await execa('npm', ['pack', '--json', '--pack-destination', folder], {
        cwd: ROOT,
      });
      const tarball = join(folder, JSON.parse(packed.stdout)[0].filename);
      const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
      if (user.uid) {
        // The one that the tests share may lie where only root can read.
        await cp(process.env.LIZA_TEMPORAL_BIN, env.LIZA_TEMPORAL_BIN, { dereference: true });
        await execa('chown', ['-R', `${NOBODY}:${NOBODY}`, folder]);
      }
      const prefix = join(home, '.local');
      // With another prefix, npm would look there for the system's settings, such as its certificates.
      const { stdout: settings } = await execa('npm', ['config', 'get', 'globalconfig']);
      const place = ['--global', `--prefix=${prefix}`, `--globalconfig=${settings}`];
      await execa('npm', [...INSTALL, ...place, tarball], {
        ...user,
        cwd: home,
        env: { HOME: home, ...CERTIFICATES },
      });
      assertNoTestTools(join(prefix, 'lib/node_modules/liza'));

      const options = { ...user, cwd: repo.root, env, extendEnv: false, stdin: 'ignore' };
      const liza = async (...words) =>
        JSON.parse((await execa(join(prefix, 'bin/liza'), [...words, '--json'], options)).stdout);
      await liza('run', 'Sum');
      assert.equal((await liza('get', 'sum.status')).result, 'MERGED');
    })).timeout(900_000);

  it('merges a task for a typed program that depends on its git URL [long]', () =>
    scenario({}, async ({ folder, env }) => {
      const source = await createRepository({ name: 'source', parent: folder });
      const filter = (path) => !NOT_SOURCE.includes(basename(path));
      await cp(ROOT, source.root, { recursive: true, filter });
      await source.git('add', '--all');
      await source.git('commit', '-m', 'Liza');

      const cwd = join(folder, 'program');
      await mkdir(cwd);
      await writeFile(join(cwd, 'package.json'), '{ "type": "module" }');
      await writeFile(join(cwd, 'main.ts'), PROGRAM);
      await execa('npm', [...INSTALL, `git+${pathToFileURL(source.root)}`], {
        cwd,
        env: CERTIFICATES,
      });
      assertNoTestTools(join(cwd, 'node_modules/liza'), join(cwd, 'node_modules'));

      const compiler = join(ROOT, 'node_modules/typescript/bin/tsc');
      await execa(process.execPath, [compiler, '--strict', '--module', 'nodenext', 'main.ts'], {
        cwd,
      });
      const options = { cwd, env, extendEnv: false };
      assert.equal((await execa(process.execPath, ['main.js'], options)).stdout, 'MERGED');
      assert.match((await execa('npx', ['--no', 'liza', 'version'], options)).stdout, /\d\.\d/);
    })).timeout(900_000);
});
