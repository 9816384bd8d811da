import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { needs } from '#support/needs.js';
import { createRepository } from '#support/repository.js';
import { scenario, WRITE_AND_SUBMIT, worktreeIn } from '#support/scenario.js';
import { byTask, userRuns } from '#support/context.js';

const ODD_NAME = `it's "my" répo $HOME`;

async function succeeds(command) {
  const { exitCode, all } = await command;
  assert.equal(exitCode, 0, all);
  return all;
}

describe('real repositories', () => {
  it('works on trunk in odd paths, with a submodule, env files, failing hooks and no identity [long]', () => {
    const isComplete = 'grep -q unpushed lib/README.md && grep -q secret .env';
    const options = {
      name: ODD_NAME,
      branch: 'master',
      files: { 'README.md': 'Old\n', 'src/x': '' },
      config: {
        copy_worktree_env_files: true,
        post_worktree_cmd: 'touch lib/built',
        checks: [{ name: 'test', run: `${isComplete} && test -e lib/built` }],
      },
      doer: `${isComplete} || exit 1; echo "$LIZA_TASK" > "é $LIZA_TASK.txt"; echo New > README.md
        git add -A; git commit -qm Refused || submit`,
    };
    return scenario(options, async (world) => {
      const { add, env, expect, folder, lizaIn, ok, repo } = world;
      env.HOME = join(folder, `Zoë's "home"`);
      world.lizaHome = join(env.HOME, '.liza');
      await mkdir(env.HOME);
      await createRepository({ name: 'lib', parent: folder });
      await userRuns(
        world,
        `git switch -qc trunk; git -c protocol.file.allow=always submodule -q add ../lib lib
        echo unpushed > lib/README.md; git -C lib -c user.name=U -c user.email=u@example.com commit -qam Pin
        git add lib; git commit -qm "Add lib"; git worktree add -q -b feature ../linked
        for hook in pre-commit post-checkout reference-transaction; do
          printf '#!/bin/sh\\nexit 1\\n' > .git/hooks/$hook; chmod +x .git/hooks/$hook
        done
        git config --remove-section user; git config user.useConfigOnly true
        echo KEY=secret > .env; echo mine > README.md; echo staged > src/x; git add src`,
      );
      const before = await repo.snapshot();

      await add('a');
      assert.match(await succeeds(lizaIn(join(repo.root, 'src'), 'run')), /based on trunk/);
      const linked = await succeeds(lizaIn(join(folder, 'linked'), 'run', 'b'));
      assert.match(linked, /integration-feature, based on feature/);
      const changes = (...range) =>
        repo.git('-c', 'core.quotePath=false', 'diff', '--name-only', ...range);
      assert.equal(await changes('trunk', 'integration'), 'README.md\né a.txt');
      assert.equal(await changes('feature', 'integration-feature'), 'README.md\né b.txt');
      assert.equal(await repo.git('log', '--format=%h', 'integration', '--', '.env'), '');
      assert.ok(!existsSync(worktreeIn(repo.root, 'a')));
      assert.match((await expect(1, 'land')).message, /uncommitted edits to README.md/);
      assert.deepEqual(await repo.snapshot(), before);
      assert.equal((await ok('status')).base_branch, 'feature');
    });
  });

  it('starts 16 tasks at once in a shallow, sparse clone that has only master [long]', () =>
    scenario(
      {
        branch: 'master',
        files: { 'near/x': '', 'far/y': '' },
        config: { max_agents: 16 },
        doer: `test -e far/y || exit 1; mark "up-$LIZA_SLOT"; for n in $(seq 16); do
          until marked "up-$n"; do sleep 1; done; done; ${WRITE_AND_SUBMIT}`,
      },
      async (world) => {
        const { add, ok, repo, runs } = world;
        await repo.commit({ 'near/x': 'second' });
        await userRuns(
          world,
          `mv repo origin; git clone -q --depth 1 --sparse "file://$PWD/origin" repo
          mv origin/.liza repo; git -C repo sparse-checkout set near`,
          world.folder,
        );
        const before = await repo.snapshot();
        await add(...'abcdefghijklmnop');
        assert.equal((await ok('run')).merged.length, 16);
        assert.equal(runs().length, 32);
        assert.equal(await repo.git('branch', '--format=%(refname:short)'), 'integration\nmaster');
        assert.deepEqual(await repo.snapshot(), before);
        await ok('land');
        assert.ok(existsSync(join(repo.root, 'p.txt')) && !existsSync(join(repo.root, 'far')));
      },
    ));

  it('spends nothing without a commit or a required filter, and then handles LFS files', async function () {
    needs(this, 'git-lfs');
    const options = {
      config: { checks: [{ name: 'test', run: 'grep -q large old.bin' }] },
      doer: 'cat old.bin old.bin > new.bin; git add -A; git commit -qm Add; submit',
    };
    await scenario(options, async (world) => {
      const { expect, ok, repo, runs, task } = world;
      await repo.git('switch', '-q', '--orphan', 'fresh');
      assert.match((await expect(1, 'run', 'a')).message, /no commits yet.*git commit/);

      await userRuns(
        world,
        `git lfs install --skip-repo; git lfs track '*.bin'; echo large > old.bin
        git add .gitattributes old.bin; git commit -qm Start; rm -f .git/hooks/p*
        git config --global filter.lfs.process 'missing-lfs filter-process'`,
      );
      const [{ reason }] = (await expect(3, 'run', 'a')).holds;
      assert.match(reason, /missing-lfs[^]*Install its program/);
      assert.deepEqual(runs(), []);
      assert.equal(await repo.git('branch', '--list', 'task/*'), '');
      assert.ok(!existsSync(worktreeIn(repo.root, 'a')));

      await userRuns(world, 'git lfs install --skip-repo --force');
      await ok('run');
      assert.equal((await task('a')).iteration, 1);
      assert.match(await repo.read('integration', 'new.bin'), /^oid sha256:/m);
      await ok('land');
      assert.equal(await userRuns(world, 'cat new.bin'), 'large\nlarge');
    });
  });

  it('waits out a failing signer at the commit and at the merge, and pays for no run twice [long]', () =>
    scenario(
      {
        reviewer: 'mv "$HOME/key" "$HOME/locked"; approve',
        config: { sandbox: { allow: { paths: '~' } } },
      },
      async (world) => {
        const { add, expect, merges, ok, repo, runs, task } = world;
        await userRuns(
          world,
          `ssh-keygen -q -t ed25519 -N '' -f "$HOME/locked"
        echo "user@example.com $(cat "$HOME/locked.pub")" > "$HOME/signers"
        git config gpg.ssh.allowedSignersFile "$HOME/signers"; git config gpg.format ssh
        git config user.signingKey "$HOME/key"; git config commit.gpgSign true`,
        );
        const unlock = () => userRuns(world, 'mv "$HOME/locked" "$HOME/key"');
        await add('a');
        assert.match((await expect(3, 'run')).unfinished[0].reason, /signing failed/);

        await unlock();
        await ok('unblock-task', 'a');
        assert.match((await expect(3, 'run')).holds[0].reason, /signing failed/);
        const { status, review_commit } = await task('a');
        assert.notEqual(status, 'MERGED');
        assert.equal(await repo.git('rev-parse', 'task/a'), review_commit);

        await unlock();
        await ok('run');
        assert.deepEqual([await merges('a'), runs().length], [1, 2]);
        const signatures = ['log', '--format=%G?', 'main..integration', review_commit];
        assert.equal(await repo.git(...signatures), 'G\nG');
      },
    ));

  it("leaves the user's own task branch, and an integration that they check out, move or delete [long]", () =>
    scenario({}, async (world) => {
      const { add, expect, merges, ok, repo, runs } = world;
      const tip = (branch) => repo.git('rev-parse', branch);
      await userRuns(world, 'git branch task/a; git branch task/b/mine');
      await add('a', 'b');
      const [a, b] = (await expect(3, 'run')).unfinished;
      assert.match(b.reason, /task\/b\/mine, which Liza did not make/);
      await ok('cancel-task', 'b');
      assert.equal(await tip('task/b/mine'), await tip('main'));

      await userRuns(world, `${/git branch -m .*/.exec(a.reason)}; git switch -q integration`);
      await ok('unblock-task', 'a');
      assert.match((await expect(3, 'run')).holds[0].reason, /integration is checked out in/);
      assert.equal(await tip('integration'), await tip('main'));
      await repo.git('switch', '-q', 'main');
      await ok('run');
      assert.deepEqual([await merges('a'), runs().length], [1, 2]);

      const landed = await tip('integration');
      for (const [change, said] of [
        ['git branch -f integration main', /was moved/],
        ['git branch -D integration', /was deleted/],
      ]) {
        await userRuns(world, change);
        const [{ reason, next }] = (await expect(3, 'run')).holds;
        assert.match(reason, said);
        await userRuns(world, /git branch -f \S+ \w+/.exec(next)[0]);
        assert.equal(await tip('integration'), landed);
      }

      await repo.git('switch', '-q', 'integration');
      await repo.commit({ 'mine.txt': 'mine' });
      await repo.git('switch', '-q', 'main');
      await ok('run', 'c');
      assert.equal(await repo.read('integration', 'mine.txt'), 'mine');
    }));

  it('finishes a task after a move, and keeps a copy and a clone apart from the original [long]', () => {
    const doer = byTask(
      {
        a: `if first_time began; then echo draft > draft.txt; mark waiting; sleep 600; fi
          pwd > a.txt; submit`,
      },
      WRITE_AND_SUBMIT,
    );
    const config = { checks: [{ name: 'test', run: 'git status' }] };
    return scenario({ doer, config }, async (world) => {
      const { add, folder, lizaIn, marked, ok, repo } = world;
      const [moved, copy, clone] = ['moved', 'copy', 'clone'].map((name) => join(folder, name));
      await add('a');
      await ok('start');
      await marked('waiting');
      await ok('stop');
      const { project } = await ok('status');
      await rename(repo.root, moved);
      await userRuns(
        world,
        'cp -r moved copy; git clone -q moved clone; cp -r moved/.liza/config.yaml .',
        folder,
      );
      await userRuns(world, 'mkdir .liza; mv ../config.yaml .liza', clone);

      await succeeds(lizaIn(moved, 'up'));
      await Promise.all(
        [lizaIn(moved, 'run'), lizaIn(copy, 'run'), lizaIn(clone, 'run', 'a')].map(succeeds),
      );
      const ids = [];
      for (const root of [moved, copy, clone]) {
        // The clone's remote has a branch of the usual name.
        const branch = root === clone ? 'integration-main' : 'integration';
        const read = (file) => userRuns(world, `git show ${branch}:${file}`, root);
        assert.equal(await read('a.txt'), worktreeIn(root, 'a'));
        if (root !== clone) assert.equal(await read('draft.txt'), 'draft');
        ids.push(JSON.parse((await lizaIn(root, 'status', '--json')).stdout).result.project);
      }
      assert.equal(ids[0], project);
      assert.equal(new Set(ids).size, 3);
    });
  });
});
