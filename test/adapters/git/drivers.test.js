import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { chmod, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { mergeTrees } from '#dist/adapters/git/commits.js';
import { Git } from '#dist/adapters/git/git.js';
import { land } from '#dist/cli/features/land/update-checkout.js';
import { retireWorktree } from '#dist/adapters/worktrees/retire.js';
import { commitWork } from '#dist/adapters/worktrees/task-commit.js';
import { startMerge } from '#dist/adapters/worktrees/task-merge.js';
import { resetCheckout } from '#dist/adapters/worktrees/worktrees.js';
import { planLanding } from '#dist/cli/features/land/plan-landing.js';
import { probe } from '#dist/adapters/sandbox/isolation.js';
import { needs } from '#support/needs.js';
import { describeSandboxed } from '#support/sandbox.js';
import { folderAt, useProjects } from './projects.js';

const UPPER = 'tr a-z A-Z';
// It asks for each file, and answers in capitals.
const PROCESS_FILTER = `
import sys
def read():
    packets = []
    while size := int(sys.stdin.buffer.read(4) or sys.exit(), 16):
        packets.append(sys.stdin.buffer.read(size - 4))
    return packets
def write(*packets):
    sys.stdout.buffer.write(b''.join(b'%04x' % (len(it) + 4) + it for it in packets) + b'0000')
    sys.stdout.flush()
read(); write(b'git-filter-server', b'version=2'); read(); write(b'capability=clean')
while read():
    text = b''.join(read()); write(b'status=success'); write(text.upper()); write()
`;

const version = (await new Git('/').run(['version'])).split(' ')[2];
const itWithNamedHooks = (title, test) =>
  version.localeCompare('2.54', 'en', { numeric: true }) >= 0
    ? it(title, test)
    : console.warn(`NOT TESTED, since git ${version} has no hooks in its config: ${title}`);

describeSandboxed("the programs that the user's git config names", () => {
  const project = useProjects();
  let isolation;
  before(async () => (isolation = await probe()));

  /** A started project, in which `escape` is a line that tries all that a script must not do. */
  async function started(files, config, sandbox = {}) {
    const world = await project({ 'a.txt': 'a\n', ...files });
    const { repo, outside } = world;
    for (const [key, value] of Object.entries(config)) await repo.git('config', key, value);
    const settings = { isolation, baseBranch: 'main', config: { pr: {}, ...sandbox } };
    await repo.write({
      '.git/liza/settings.json': JSON.stringify(settings),
      '../private': 'mine\n',
    });
    const marks = [outside('mark'), join(repo.root, 'mark'), join(repo.root, '.git/hooks/mark')];
    const touches = marks.map((mark) => `touch '${mark}'`).join('; ');
    const escape = `{ ${touches}; cat '${outside('private')}'; } 2>/dev/null`;
    return { ...world, escape, escaped: () => marks.filter((mark) => existsSync(mark)) };
  }

  it('clean in the sandbox, when work is committed, shown and saved', async () => {
    const { repo, git, base, task, escape, escaped } = await started(
      { '.gitattributes': '*.nb filter=a=b\n', 'clean.sh': 'cat' },
      { 'filter.a=b.clean': 'sh clean.sh %f' },
    );
    const { tree, doer } = await task();
    const name = `it's $(a) "b"\nEOF\n%f.nb`;
    await doer.write({ 'clean.sh': `${escape}; ${UPPER}; printf %s "$1"`, [name]: 'one ' });
    const { commit } = await commitWork(git, tree, 'Work');
    assert.equal(await repo.read(commit, name), `ONE ${name}`);

    await doer.write({ [name]: 'two ' });
    assert.match(await new Git(tree.path).run(['diff', base]), /^\+TWO it's/m);
    const { ref } = await retireWorktree(git, tree, { ref: 'refs/liza/saved/one' });
    assert.equal(await repo.read(ref, name), `TWO ${name}`);
    assert.deepEqual(escaped(), []);
  });

  it('run in the sandbox at a landing, as do the hooks that see the landed tree', async () => {
    const { repo, git, mergeTask, escape, escaped } = await started(
      { '.gitattributes': 'z filter=vault\n', 'open.sh': 'cat', 'after.sh': '' },
      { 'filter.vault.smudge': 'sh open.sh', 'filter.vault.clean': 'tr A-Z a-z' },
    );
    await mergeTask('one', {
      ...{ 'open.sh': `${escape}; ${UPPER}`, z: 'z' },
      ...{ 'before.sh': `${escape}; true`, 'after.sh': `${escape}; echo "ran with $1"; exit 1` },
    });
    await repo.git('commit', '--allow-empty', '-m', 'Own');
    const hooks = {
      'pre-merge-commit': 'git show :before.sh | sh',
      'commit-msg': 'git show :before.sh | sh; echo Edited >> "$1"',
      'post-merge': 'sh after.sh "$1"',
    };
    for (const [name, script] of Object.entries(hooks)) {
      await repo.write({ [`.git/hooks/${name}`]: `#!/bin/sh\n${script}` });
      await chmod(join(repo.root, '.git/hooks', name), 0o755);
    }

    const said = [];
    const plan = await planLanding(git, { branch: 'integration', base: 'main' }, () => []);
    await land(git, plan, (remark) => said.push(remark));
    assert.deepEqual(escaped(), []);
    assert.equal(await folderAt(repo.root).read('z'), 'Z');
    assert.match(await repo.git('log', '-1', '--format=%B'), /^Merge.*\nEdited$/);
    assert.match(said.join(), /failed.\nran with 0\nIt ran in the sandbox.*\n.*git hook run/);
  });

  it('smudge in the sandbox, with a key from the git directory and no token', async () => {
    const { repo, git, task, outside, escape, escaped } = await started(
      { '.gitattributes': 'z filter=vault\n', 'open.sh': 'cat' },
      { 'filter.vault.smudge': 'sh open.sh' },
    );
    await repo.write({ '.git/vault/key': 'key ' });
    const key = 'cat "$(git rev-parse --git-common-dir)/vault/key"';
    const { doer } = await task();
    const commit = await doer.commit({ 'open.sh': `${escape}; ${key} -; echo $GH_TOKEN`, z: 'z' });
    process.env.GH_TOKEN = 'hidden';
    try {
      await resetCheckout(git, { path: outside('check'), commit });
    } finally {
      delete process.env.GH_TOKEN;
    }
    assert.equal(await folderAt(outside('check')).read('z'), 'key z\n');
    assert.deepEqual(escaped(), []);
  });

  it('include a process filter that was set up later, in an included file', async function () {
    needs(this, 'python3');
    const { repo, git, task, outside, escape, escaped } = await started(
      { '.gitattributes': '*.nb filter=long\n' },
      { 'include.path': '../../more' },
    );
    const { tree, doer } = await task();
    await repo.git('config', '--file', outside('more'), 'filter.long.process', 'sh long.sh');
    await doer.write({
      'long.sh': `${escape}; exec python3 f.py`,
      'f.py': PROCESS_FILTER,
      'a.nb': 'a',
    });
    assert.equal(await repo.read((await commitWork(git, tree, 'Work')).commit, 'a.nb'), 'A');
    assert.deepEqual(escaped(), []);
  });

  it('see the files that they name or that are allowed, and commit nothing unfiltered', async () => {
    const { repo, git, task, outside } = await started(
      { '.gitattributes': 'z filter=vault\n' },
      {},
    );
    const script = outside('seal.sh');
    await repo.write({ '../seal.sh': `cat '${outside('private')}' -` });
    await repo.git('config', 'filter.vault.clean', `sh "${script}"`);
    const { tree, doer } = await task();
    await doer.write({ z: 'plain' });
    await assert.rejects(commitWork(git, tree, 'Work'), /filter.*sandbox\.allow\.read/s);

    const config = { pr: {}, sandboxRules: { allow: { read: ['../private'] } } };
    await repo.write({ '.git/liza/settings.json': JSON.stringify({ isolation, config }) });
    assert.equal(await repo.read((await commitWork(git, tree, 'Work')).commit, 'z'), 'mine\nplain');
  });

  it('merge in the sandbox, in a worktree and in the queue, and may give up', async () => {
    const { repo, git, task, escape, escaped } = await started(
      { '.gitattributes': '*.list merge=both\n', 'a.list': 'base\n' },
      { 'merge.both.driver': 'sh both.sh %O %A %B %P' },
    );
    const script = `${escape} >&2; ! grep -q stop $3 && cat $1 $2 $3 > $2.new && mv $2.new $2`;
    await repo.commit({ 'both.sh': script });
    const { tree, doer } = await task();
    const ours = await doer.commit({ 'a.list': 'ours\n' });
    const theirs = await repo.commit({ 'a.list': 'theirs\n' });
    const merged = await mergeTrees(git, ours, theirs);
    assert.equal(await repo.read(merged.tree, 'a.list'), 'base\nours\ntheirs\n');
    assert.deepEqual(await startMerge(git, tree, theirs), []);
    assert.equal(await doer.read('a.list'), 'base\nours\ntheirs\n');

    const stop = await repo.commit({ 'a.list': 'stop\n' });
    assert.deepEqual(await startMerge(git, tree, stop), ['a.list']);
    assert.equal(await doer.read('a.list'), 'base\nours\ntheirs\n');
    assert.deepEqual(escaped(), []);
  });

  it('show a diff from the sandbox, and run no external diff, monitor, hook or signer of the tree', async () => {
    const { repo, git, base, task, escape, escaped } = await started(
      { '.gitattributes': '*.txt diff=loud\n' },
      { 'diff.loud.textconv': 'sh loud.sh', 'core.hooksPath': '.' },
    );
    const { tree, doer } = await task();
    for (const key of ['diff.external', 'core.fsmonitor', 'gpg.program'])
      await repo.git('config', key, './post-index-change');
    await doer.write({
      'loud.sh': `${escape}; ${UPPER} < "$1"`,
      'post-index-change': `#!/bin/sh\n${escape}`,
      'a.txt': 'new\n',
    });
    await chmod(join(tree.path, 'post-index-change'), 0o755);
    assert.match(await new Git(tree.path).run(['diff', base, '--', 'a.txt']), /^-A\n\+NEW$/m);
    await repo.git('config', 'commit.gpgsign', 'true');
    await assert.rejects(commitWork(git, tree, 'Work'), /signing failed/);
    assert.deepEqual(escaped(), []);
  });

  it("include those of a submodule, which has the user's global ones", async () => {
    const { repo, git, task, outside, addSubmodule, escape, escaped } = await started({}, {});
    const { inUsers } = await addSubmodule('lib');
    await inUsers.commit({
      '.gitattributes': 'z filter=up\n',
      'up.sh': `${escape}; ${UPPER}`,
      z: 'z',
    });
    await repo.git('commit', '--all', '--message', 'Move the pin');
    await repo.write({
      '../global': '[filter "up"]\nsmudge = sh up.sh\nclean = "sh up.sh | tr Z z"\n',
    });
    const original = process.env.GIT_CONFIG_GLOBAL;
    process.env.GIT_CONFIG_GLOBAL = outside('global');
    try {
      const { tree, doer } = await task();
      await doer.write({ 'lib/z': await doer.read('lib/z'), 'b.txt': 'b' });
      assert.equal(await doer.read('lib/z'), 'Z');
      assert.ok((await commitWork(git, tree, 'Work')).commit);
    } finally {
      process.env.GIT_CONFIG_GLOBAL = original;
    }
    assert.deepEqual(escaped(), []);
  });

  itWithNamedHooks('include a pre-push hook, which can still refuse', async () => {
    const { repo, git, outside, escape, escaped } = await started(
      {},
      { 'hook.guard.event': 'pre-push' },
    );
    await repo.git('config', 'hook.guard.command', 'sh guard.sh');
    await repo.write({ 'guard.sh': `${escape}; echo "$1 $LIZA_GIT_TOKEN."; ! grep -q refused` });
    await repo.git('init', '--bare', outside('remote'));
    await repo.git('remote', 'add', 'origin', outside('remote'));
    const push = (to) =>
      git.attempt(['push', 'origin', `main:${to}`], { env: { LIZA_GIT_TOKEN: 't' } });
    const { exitCode, stdout, stderr } = await push('fine');
    assert.equal(exitCode, 0);
    assert.match(`${stdout}\n${stderr}`, /^origin \.$/m);
    assert.equal((await push('refused')).exitCode, 1);
    assert.deepEqual(escaped(), []);
  });

  it('end with the deadline of git', async () => {
    const { repo, task } = await started(
      { '.gitattributes': 'z filter=slow\n' },
      { 'filter.slow.clean': 'sleep 600' },
    );
    const { tree, doer } = await task();
    await doer.write({ z: 'z' });
    await assert.rejects(
      new Git(repo.root, 2000).at(tree.path).run(['add', 'z']),
      /did not finish/,
    );
  });

  it('run as they are with the sandbox off', async () => {
    const { git, task, outside } = await started(
      { '.gitattributes': 'z filter=f\n' },
      { 'filter.f.clean': 'tee ../../../seen' },
      { sandbox: 'off' },
    );
    const { tree, doer } = await task();
    await doer.write({ z: 'z' });
    await commitWork(git, tree, 'Work');
    assert.equal(await readFile(outside('seen'), 'utf8'), 'z');
  });
});
