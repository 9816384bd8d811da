import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { commitWork, retireWorktree, startMerge } from '#dist/adapters/worktrees/task-work.js';
import { describeSandboxed, useSandbox } from '#support/sandbox.js';
import { until } from '#support/throwaway-home.js';

const KEEP = 'keep() { echo "$2" > "$1"; git add -A; git commit -qm "$2"; }\n';

describeSandboxed("a sandboxed job's git", () => {
  const world = useSandbox();
  const subjects = async (...range) =>
    (await world.repo.git('log', '--format=%s', ...range)).split('\n');

  it("moves only the task's branch, and has its own stash, branches and index again next time", async () => {
    const { repo, ok, inTask } = world;
    await repo.git('branch', 'integration');
    await repo.write({ 'a.txt': 'mine\n' });
    await repo.git('stash');
    const before = await repo.snapshot();
    await ok(`${KEEP}test -z "$(git stash list)"; keep b.txt one
      git switch -qc side; keep c.txt aside; git switch -q task/one
      git branch -f integration; git branch -qD main; git tag v1; git config core.bare false
      echo stashed > a.txt; git stash -q; echo staged > d.txt; git add d.txt; echo loose > d.txt`);

    assert.deepEqual(await repo.snapshot(), before);
    assert.deepEqual(await subjects('task/one', '^integration'), ['one']);
    assert.equal(await repo.git('tag'), '');
    assert.equal(await inTask('status', '--porcelain', '--branch'), '## task/one\nAM d.txt');
    assert.equal(await inTask('show', ':d.txt'), 'staged');
    const saved = await subjects('--no-walk', '--glob=refs/liza/saved/one');
    assert.deepEqual(saved.map((subject) => subject.split(':')[0]).sort(), [
      'WIP on task/one',
      'aside',
    ]);

    await ok(
      'git commit -qam two; git stash pop -q; git commit -qam three; git merge -q --no-edit side',
    );
    const files = await Promise.all(
      ['a', 'c', 'd'].map((it) => repo.read('task/one', `${it}.txt`)),
    );
    assert.deepEqual(files, ['stashed\n', 'aside\n', 'loose\n']);
    await repo.git('fsck', '--no-dangling');
  });

  it("finishes Liza's merge, and a rebase that an earlier job began", async () => {
    const { repo, git, tree, ok, inTask } = world;
    await ok(`${KEEP}keep a.txt ours`);
    const theirs = await repo.commit({ 'a.txt': 'theirs\n' }, 'theirs');
    await ok('! git rebase main');
    await ok('git rebase --abort');
    assert.deepEqual(await startMerge(git, tree, theirs), ['a.txt']);
    await ok('git status --porcelain | grep -qx "UU a.txt"; echo both > a.txt; git add a.txt');
    await ok('git commit -q --no-edit');
    const merge = await repo.git('rev-parse', 'task/one');
    assert.deepEqual(await subjects('--no-walk=unsorted', `${merge}^1`, `${merge}^2`), [
      'ours',
      'theirs',
    ]);
    assert.deepEqual(await commitWork(git, tree, 'Submit'), { commit: merge });
    assert.equal(await inTask('status', '--porcelain'), '');
  });

  it('loses no commit when nobody saw the job end, even with its folder deleted', async () => {
    const { git, tree, run } = world;
    const worker = new AbortController();
    const running = run(
      `${KEEP}keep b.txt one; git checkout -q --detach; keep b.txt two; touch done; sleep 600`,
      {
        signal: worker.signal,
      },
    );
    await until(() => existsSync(join(tree.path, 'done')));
    worker.abort();
    await assert.rejects(running);
    await rm(tree.path, { recursive: true });
    const { ref } = await retireWorktree(git, tree, { ref: 'refs/liza/saved/one/end' });
    assert.deepEqual(await subjects(ref, '^main'), ['two', 'one']);
  });

  it("gives Liza's git nothing to run, and no object under another's name", async () => {
    const { repo, git, tree, ok } = world;
    const ran = join(dirname(repo.root), 'ran');
    const honest = await ok(`${KEEP}
      arm() {
        for key in filter.x.clean filter.x.smudge core.fsmonitor core.alternateRefsCommand uploadpack.packObjectsHook; do
          git config $key 'touch ${ran}; cat'
        done
        dir=$(git rev-parse --git-dir); mkdir -p "$dir/hooks" "$dir/info"; echo '* filter=x' > "$dir/info/attributes"
        for hook in reference-transaction post-index-change; do
          printf '#!/bin/sh\\ntouch ${ran}' > "$dir/hooks/$hook"; chmod +x "$dir/hooks/$hook"
        done
        find . -name '*.txt' -exec touch -d yesterday {} +
      }
      make() { git init -q $1; (cd $1; git config user.name A; git config user.email a@example.com; keep in.txt in); }
      make sub; make sub/inner; (cd sub; git add inner; git commit -qm inner) 2>/dev/null
      git config -f .gitmodules submodule.sub.path sub; keep b.txt one 2>/dev/null
      objects=$(git rev-parse --git-dir)/objects
      at() { echo "$objects/$(echo $1 | sed 's|^..|&/|')"; }
      honest=$(echo honest | git hash-object --stdin); forged=$(echo forged | git hash-object -w --stdin)
      mkdir -p "$(dirname "$(at $honest)")"; cp "$(at $forged)" "$(at $honest)"; echo $honest
      mkfifo "$objects/../MERGE_HEAD"; ln -s ../../../../../../config "$objects/../refs/heads/link"
      (cd sub/inner; arm); (cd sub; arm); arm`);

    assert.deepEqual(await subjects('task/one', '^main'), ['one']);
    await assert.rejects(repo.git('cat-file', '-e', honest));
    assert.match(
      (await commitWork(git, tree, 'Submit')).refused,
      /"sub" has commits that are not pushed/,
    );
    await retireWorktree(git, tree, { ref: 'refs/liza/saved/one/end' });
    assert.ok(!existsSync(ran));
  });
});
