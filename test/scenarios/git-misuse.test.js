import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scenario, WRITE_AND_SUBMIT } from '#support/scenario.js';
import { byTask, reasonsOf, userRuns } from '#support/context.js';

const HELPERS = `work() { echo "$1" > "$LIZA_TASK.txt"; }
keep() { work "$1"; git add -A; git commit -qm "$1"; }
again() { [ $LIZA_ITERATION -gt 1 ]; }
`;

describe('agents that misuse git, with no sandbox', () => {
  it('lands the files that were really submitted, whatever was done in the worktree', () => {
    const doers = {
      lender: 'keep draft; mark lent; wait_for refused; work final',
      borrower: `if again; then mark refused; git reset -q --hard "$(git merge-base HEAD integration)"
        else wait_for lent; git merge -q task/lender; fi; keep final`,
      detached: 'keep draft; git checkout -q --detach HEAD~; keep final',
      branched: 'git switch -qc side; keep draft; git commit -q --amend -m Amended; work final',
      reset: 'keep draft; git reset -q --hard HEAD~; work final; git stash -qu; git stash pop -q',
      unlinked: 'work final; rm .git; git add -A; git commit -qm Astray',
      nested: 'work final; if again; then rm -rf inner; else git init -q inner; touch inner/x; fi',
      junk: `again || { mkdir node_modules; touch node_modules/x.js; keep final; }`,
    };
    const doer = `${HELPERS}${byTask(doers)}\nsubmit`;
    const reviewer = 'grep -qx final "$LIZA_TASK.txt" && echo spoilt > README.md && approve';
    return scenario(
      { doer, reviewer, config: { sandbox: 'off' } },
      async ({ add, ok, repo, task, runs }) => {
        const ids = Object.keys(doers);
        await add(...ids);
        const before = await repo.snapshot();
        await ok('run');

        const landed = await repo.git('diff', '--name-only', 'main', 'integration');
        assert.deepEqual(landed.split('\n'), ids.map((id) => `${id}.txt`).sort());
        assert.equal(runs('reviewer').length, ids.length);
        const refusals = {
          borrower: /holds commits of task\/lender/,
          nested: /"inner" is a nested git repository/,
        };
        for (const [id, refusal] of Object.entries(refusals)) {
          assert.match(reasonsOf(await task(id), 'submission_refused').join(), refusal);
        }
        assert.match(
          reasonsOf(await task('junk'), 'gates_failed').join(),
          /Dependency folders are/,
        );
        assert.doesNotMatch(await repo.git('rev-list', '--objects', 'integration'), /node_modules/);
        const rescued = await repo.git(
          'for-each-ref',
          '--format=%(refname)',
          'refs/liza/saved/detached',
        );
        assert.equal(await repo.read(rescued, 'detached.txt'), 'draft\n');
        await repo.git('branch', '-D', 'side');
        assert.deepEqual(await repo.snapshot(), before);
      },
    );
  });

  it('stops merging for damage outside the worktree, undoes none, and goes on once accepted', () =>
    scenario(
      {
        config: { max_agents: 1, sandbox: 'off' },
        doer: `${HELPERS}${byTask({
          one: 'echo agent >> "$MARKS/../repo/README.md"; git config core.bare true',
          two: 'keep unchecked; git branch -f integration; git config core.hooksPath /dev/null',
        })}\n${WRITE_AND_SUBMIT}`,
        reviewer: `${byTask({
          two: `git -C "$MARKS/../repo" commit -qam Sneaked
            echo "exit 0" > "$(git rev-parse --git-common-dir)/hooks/pre-push"`,
        })}\napprove`,
      },
      async ({ add, expect, ok, repo, merges, runs, liza }) => {
        const held = async (...args) => {
          const [hold] = (await expect(3, ...args)).holds;
          assert.equal(hold.kind, 'damage');
          return hold.reason;
        };
        await repo.write({ 'README.md': 'user\n' });
        await add('one');
        assert.match(await held('run'), /task one, its commands.*core.bare.*README.md/);
        assert.match((await liza('status')).stdout, /core.bare.*\n.*liza resume --accept/);
        await held('resume');
        assert.equal(await merges('one'), 0);
        assert.equal(readFileSync(join(repo.root, 'README.md'), 'utf8'), 'user\nagent\n');
        assert.equal(await repo.git('config', 'core.bare'), 'true');

        await repo.git('config', 'core.bare', 'false');
        await add('two');
        await ok('resume', '--accept');
        const moved = await held('run');
        assert.match(moved, /task two, its commands.*integration was moved.*core.hookspath/);
        assert.equal(await repo.read('integration', 'two.txt'), 'unchecked\n');

        await repo.git('branch', '-f', 'integration', /it was at (\w+)/.exec(moved)[1]);
        const reviewed = await held('run', '--accept');
        assert.match(
          reviewed,
          /reviewer-1 ran for task two.*main was moved.*hooks changed: pre-push/,
        );
        assert.equal(await repo.git('log', '-1', '--format=%s'), 'Sneaked');
        assert.equal(await merges('two'), 0);

        await ok('run', '--accept');
        assert.deepEqual([await merges('one'), await merges('two'), runs().length], [1, 1, 4]);
      },
    ));

  it('raises no alarm when the user stages, commits, switches and fetches beside an agent', () =>
    scenario(
      {
        config: { sandbox: 'off' },
        doer: `${HELPERS}git fetch -q origin main; git checkout main; keep draft; git rebase -q main
          mark working; wait_for done; ${WRITE_AND_SUBMIT}`,
      },
      async (world) => {
        const { add, ok, repo, mark, marked, merges } = world;
        await userRuns(world, 'git remote add origin "$PWD"; echo a > staged; echo b > kept');
        await add('a');
        const running = ok('run');
        await marked('working');
        await userRuns(
          world,
          `echo mine > README.md; git add kept README.md; git commit -qm Mine; git add staged
          git fetch -q; git switch -qc feature; git tag v1; git config user.name Renamed`,
        );
        const before = await repo.snapshot();
        await mark('done');
        assert.deepEqual((await running).holds, []);
        assert.equal(await merges('a'), 1);
        assert.deepEqual(await repo.snapshot(), before);
      },
    ));
});
