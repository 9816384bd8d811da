import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { chmod, rm, symlink, truncate } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { execa } from 'execa';
import { Header } from 'tar';
import { digestOf } from '#dist/adapters/packs/contents.js';
import { filesInTarball } from '#dist/adapters/packs/from-npm.js';
import { fetchPack, loadPacks } from '#dist/adapters/packs/packs.js';
import { packShelf } from '#dist/adapters/system/places.js';
import { packFolder } from '#dist/adapters/system/places.js';
import { parseSource } from '#dist/domain/input/pack-source.js';
import { manifest, startRegistry, writeFolder } from '#support/packs.js';
import { refusalOf } from '#support/refusal.js';
import { createRepository } from '#support/repository.js';
import { enterThrowawayHome } from '#support/throwaway-home.js';

const BINARY = Buffer.from([0, 255, 10, 13, 10, 128]);
const saying = (text) => ({
  ...manifest({ prompts: { coder: { file: 'coder.md' } } }),
  'coder.md': text,
  'data/é 1.bin': BINARY,
});

describe("a pack's source", () => {
  let home;
  beforeEach(async () => (home = await enterThrowawayHome()));
  afterEach(() => home.remove());

  const add = (source) => fetchPack(home.root, { source });
  const load = async (entry) => (await loadPacks(home.root, { packs: { tidy: entry } }))[0];
  const onAnotherMachine = async (entry) => {
    await rm(packShelf(), { recursive: true });
    return load(entry);
  };

  it('is a folder, a git URL or a package, and never a flag or a program', () => {
    const url = 'git@example.com:team/pack.git';
    assert.deepEqual(
      ['../a:b', url, `git+ssh://example.com/p#v1:a/b/`, 'npm:@a/b', 'npm:a@>=1 <3'].map(
        parseSource,
      ),
      [
        { kind: 'folder', path: '../a:b' },
        { kind: 'git', url, ref: 'HEAD', path: '' },
        { kind: 'git', url: 'ssh://example.com/p', ref: 'v1', path: 'a/b' },
        { kind: 'npm', name: '@a/b', range: 'latest' },
        { kind: 'npm', name: 'a', range: '>=1 <3' },
      ],
    );
    const git = [
      '--upload-pack=x',
      'ext::x',
      'ssh://-o/x',
      `${url}#--all`,
      `${url}#+a`,
      `${url}#a:..`,
    ];
    const npm = [
      '-g',
      '.',
      'a@.',
      'a@../b',
      'a@file:b',
      'a@b/c',
      'a.tgz',
      'a@b.tgz',
      'a@npm:b',
      '',
    ];
    for (const typed of ['', 'a\nb', ...git, ...npm.map((spec) => `npm:${spec}`)]) {
      assert.match(
        refusalOf(() => parseSource(typed), 'validation'),
        /Write \.\/FOLDER/,
        typed,
      );
    }
    const login = refusalOf(() => parseSource('https://me:word@example.com/p'), 'validation');
    assert.match(login, /^A pack's URL must hold no login/);
  });

  it('as a folder is copied, so that a later edit changes nothing until it is accepted', async () => {
    const folder = await writeFolder(home.path('pack'), { ...saying('One'), '.git/HEAD': '' });
    await symlink('../coder.md', join(folder, 'data/link.md'));
    const { pack, entry } = await add('./pack');
    assert.deepEqual(readdirSync(packFolder(pack)).sort(), ['coder.md', 'data', 'liza-pack.yaml']);
    assert.equal(readFileSync(join(packFolder(pack), 'data/link.md'), 'utf8'), 'One');

    await rm(join(packFolder(pack), 'coder.md'));
    assert.equal((await load(entry)).prompts.coder, 'One', 'a damaged copy is made again');
    await writeFolder(folder, { 'coder.md': 'Two' });
    assert.equal((await load(entry)).prompts.coder, 'One');
    await assert.rejects(onAnotherMachine(entry), /files differ from those that the config pins/);
  });

  it('has a digest that no release may change', () => {
    const files = new Map([
      ['b', { bytes: Buffer.from('2'), isExecutable: true }],
      ['a', { bytes: Buffer.from('1'), isExecutable: false }],
    ]);
    assert.equal(
      digestOf(files),
      'sha256:a8367d6b84be128795cdf5f4b5883b02f4a9534ab4cb8791c89671eeaeca7305',
    );
  });

  it('may hold no link that leaves it, no pipe, and nothing huge', async () => {
    const faults = [
      [(path) => symlink('../outside', path), /"x" is a link to "\.\.\/outside", which is no file/],
      [(path) => symlink(join(path, '../coder.md'), path), /"x" is a link to "\//],
      [(path) => symlink('.', path), /"x" is a link to "\."/],
      [(path) => execa('mkfifo', [path]), /"x" is not a plain file/],
      [(path) => writeFolder(path, { a: '' }).then(() => truncate(`${path}/a`, 2 ** 32)), /10 MB/],
    ];
    await writeFolder(home.root, { outside: 'private' });
    const folder = await writeFolder(home.path('pack'), saying('One'));
    for (const [make, message] of faults) {
      await make(join(folder, 'x'));
      await assert.rejects(add('pack'), message);
      await rm(join(folder, 'x'), { recursive: true });
    }
    assert.ok(!existsSync(packShelf()));
  });

  it('as a git URL is pinned to its commit, and runs no hook or filter', async () => {
    const files = { ...saying('One'), '.gitattributes': '* filter=loud\n', 'gate.sh': 'true' };
    const repo = await createRepository({ files, parent: home.root });
    await chmod(join(repo.root, 'gate.sh'), 0o755);
    await repo.git('add', 'gate.sh');
    const first = await repo.commit({ 'inner/liza-pack.yaml': 'format: 1\nname: inner\n' });
    await repo.git('tag', '-am', 'First', 'v1');
    const bare = home.path('pack.git');
    await repo.git('clone', '--bare', '.', bare);
    const alarm = await home.shellScript('reference-transaction', `touch ${home.path('ran')}`);
    await writeFolder(home.root, {
      gitconfig: `[core]\nhooksPath = ${home.path('bin')}\n[filter "loud"]\nsmudge = ${alarm}\n`,
    });
    const add = (source) => {
      process.env.GIT_CONFIG_GLOBAL = home.path('gitconfig');
      return fetchPack(home.root, { source }).finally(() => {
        process.env.GIT_CONFIG_GLOBAL = '/dev/null';
      });
    };

    const { pack, entry } = await add(`file://${bare}#main`);
    assert.equal(entry.pin, first);
    assert.deepEqual(readFileSync(join(packFolder(pack), 'data/é 1.bin')), BINARY);
    assert.ok(statSync(join(packFolder(pack), 'gate.sh')).mode & 0o100);
    assert.equal((await add(`file://${bare}#v1:inner`)).pack.name, 'inner');
    assert.ok(!existsSync(home.path('ran')));

    const second = await repo.commit({ 'coder.md': 'Two' });
    await repo.git('push', bare, 'main');
    assert.equal((await onAnotherMachine(entry)).prompts.coder, 'One');
    assert.equal((await add(`file://${bare}`)).entry.pin, second);
    await assert.rejects(add(`file://${bare}#v9`), /git could not fetch v9 \(.*remote ref v9/);

    await symlink('../../outside', join(repo.root, 'x'));
    await repo.git('add', 'x');
    await repo.git('commit', '-m', 'Link');
    await assert.rejects(add(`file://${repo.root}`), /"x" is a link to/);
    await rm(bare, { recursive: true });
    assert.equal((await load(entry)).prompts.coder, 'One', 'a kept pack needs no source');
  });

  it('as an npm package is pinned to its version, and runs none of its scripts', async () => {
    const registry = await startRegistry('@team/tidy');
    for (const name of Object.keys(process.env)) if (/^npm_/i.test(name)) delete process.env[name];
    const root = await writeFolder(home.path('project'), {
      '.npmrc': `registry=${registry.url}\n`,
    });
    const alarm = `touch ${home.path('ran')}`;
    const scripts = { preinstall: alarm, install: alarm, postinstall: alarm };
    const folder = await writeFolder(home.path('pack'), {
      ...saying('One'),
      'package.json': JSON.stringify({ name: '@team/tidy', version: '1.0.0', scripts }),
    });
    try {
      await execa('npm', ['pack', '--offline', '--no-update-notifier'], { cwd: folder });
      registry.publish('1.0.0', readFileSync(join(folder, 'team-tidy-1.0.0.tgz')));
      const { pack, entry } = await fetchPack(root, { source: 'npm:@team/tidy@^1' });
      assert.equal(entry.pin, '1.0.0');
      assert.deepEqual(readFileSync(join(packFolder(pack), 'data/é 1.bin')), BINARY);

      registry.publish('1.1.0', tarballOf({ path: 'package/liza-pack.yaml' }));
      await rm(packShelf(), { recursive: true });
      await rm(home.path('.npm'), { recursive: true });
      assert.deepEqual(await loadPacks(root, { packs: { tidy: entry } }), [pack]);
      await assert.rejects(
        fetchPack(root, { source: 'npm:other' }),
        /could not fetch other@latest.*404/,
      );
      assert.ok(!existsSync(home.path('ran')));
      assert.deepEqual(readdirSync(root), ['.npmrc']);
    } finally {
      registry.close();
    }
  });

  it('as a tarball may name no place outside itself, and cannot swell', async () => {
    const many = Array.from({ length: 1001 }, (_, at) => ({ path: `package/${at}` }));
    const faults = [
      [tarballOf({ path: 'package/../x' }), /"\.\.\/x" is no path inside/],
      [tarballOf({ path: '/x' }), /"\/x" is no path inside/],
      [tarballOf({ path: 'package/x', type: 'SymbolicLink', linkpath: '../y' }), /is a link/],
      [tarballOf({ path: 'package/x', type: 'Link', linkpath: 'y' }), /not a plain file/],
      [tarballOf({ path: 'package/x' }, { path: 'package/X' }), /"X" twice/],
      [tarballOf({ path: 'package/x' }, { path: 'package/x/y' }), /"x" twice/],
      [tarballOf(...many), /1000 files/],
      [gzipSync(Buffer.alloc(21 * 1024 * 1024), { level: 1 }), /over 10 MB/],
      [gzipSync(tarballOf({ path: 'package/x' })), /cannot be read/],
      [Buffer.from('<html>'), /cannot be read/],
    ];
    for (const [tarball, message] of faults) await assert.rejects(filesInTarball(tarball), message);
  });
});

/** A tarball of empty entries. */
function tarballOf(...entries) {
  const blocks = entries.map((entry) => {
    const header = new Header({ type: 'File', size: 0, mode: 0o644, ...entry });
    header.encode();
    return header.block;
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}
