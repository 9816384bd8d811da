import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { chmod, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { scenario } from '#support/scenario.js';

const CHECKPOINT =
  'liza write-checkpoint "$LIZA_TASK" --intent "Write $LIZA_TASK" --validation-plan Look';
const checking = (run, more) => ({ checks: [{ name: 'test', run }], ...more });

describe("a repository's own habits", () => {
  it("lands one commit for each task, in the doer's words and past the commit-msg hook", () => {
    const doer = `echo "$LIZA_ITERATION" > "$LIZA_TASK.txt"; ${CHECKPOINT}
case $LIZA_TASK$LIZA_ITERATION in
  told1) liza submit-for-review told 2> "$MARKS/heard" || liza submit-for-review told -m "feat: read $PWD/told.txt" -m "Signed-off-by: A <a@example.com>" ;;
  reworked1) git add -A; git commit -qm "fix: the first words"; liza submit-for-review reworked ;;
  reworked2) git commit -qam "fix: address the review"; liza submit-for-review reworked ;;
  sly1) LIZA_COMMIT_HOOK= liza submit-for-review sly --message "Sly words" ;;
  *) liza submit-for-review sly --message "fix: honest words" ;;
esac`;
    const reviewer =
      'if [ $LIZA_TASK$LIZA_ITERATION = reworked1 ]; then reject Again; else approve; fi';
    return scenario(
      { doer, reviewer, config: checking('true') },
      async ({ add, folder, isMarked, ok, repo, runs, task }) => {
        await repo.write({
          '.git/hooks/commit-msg': '#!/bin/sh\nhead -1 "$1" | grep -qE "^(feat|fix): "\n',
        });
        await chmod(join(repo.root, '.git/hooks/commit-msg'), 0o755);
        await add('told', 'reworked', 'sly');
        await ok('run');
        assert.ok(isMarked('heard'));
        assert.deepEqual([(await task('to')).iteration, (await task('sly')).iteration], [1, 2]);
        assert.match(
          runs('reviewer').find((run) => run.task === 'told').prompt,
          /feat: read told\.txt/,
        );

        await repo.write({ 'mine.txt': '' });
        await repo.git('add', 'mine.txt');
        await repo.git('commit', '-m', 'fix: my own');
        await ok('land');
        const subjects = (await repo.git('log', '--format=%s', '-4')).split('\n').sort();
        assert.deepEqual(subjects, [
          'feat: read told.txt',
          'fix: honest words',
          'fix: my own',
          'fix: the first words',
        ]);
        assert.equal(await repo.git('rev-list', '--merges', 'main'), '');
        assert.match(
          await repo.git('log', '--format=%(trailers:key=Signed-off-by)'),
          /a@example\.com/,
        );

        const clone = join(folder, 'clone');
        await repo.git('clone', '--quiet', '--no-local', '.', clone);
        await repo.git(
          '-C',
          clone,
          'fetch',
          '--quiet',
          'origin',
          'refs/notes/liza:refs/notes/liza',
        );
        assert.equal(
          await repo.git('-C', clone, 'cat-file', '-t', (await task('told')).review_commit),
          'commit',
        );
        assert.equal((await ok('verify')).tasks.length, 3);
      },
    );
  });

  it('names what the base lacks in its checkout, and has it once it is told', () => {
    const files = {
      '.gitignore': 'local/\n',
      'check.sh': 'cat local/rates ../shared/names && case $PWD in */.*) exit 1; esac\n',
    };
    const doer = `cat local/rates ../shared/names > seen.txt; submit`;
    return scenario(
      { files, doer, config: checking('sh check.sh') },
      async ({ add, expect, ok, repo }) => {
        await repo.write({
          'local/rates': 'rates\n',
          '../shared/names': 'names\n',
          '../shared/.git/HEAD': '',
        });
        await add('a');
        await repo.write({ '.worktreeinclude': '\uFEFF# Ours\r\nlocal/\r\n' });
        await ok('run');
        assert.equal(await repo.git('show', 'integration:seen.txt'), 'rates\nnames');
        assert.equal(await repo.git('ls-tree', '--name-only', 'integration', 'local'), '');

        await ok('land');
        await repo.write({ '.worktreeinclude': null, 'later.txt': '' });
        await repo.git('add', 'later.txt');
        await repo.git('commit', '-m', 'Later');
        await add('b');
        const [{ reason, next }] = (await expect(3, 'run')).holds;
        assert.match(reason, /It needs local\/, which git ignores/);
        assert.equal(next, 'echo /local/ >> .worktreeinclude, then liza run');
      },
    );
  });

  it("keeps worktrees out of the repository, and reads paths from the user's folder", () => {
    const files = { 'api/src/a.txt': '', 'api/plan.md': '# Plan\n', 'docs/top.md': '# Top\n' };
    const doer = 'echo draft > draft.txt; liza mark-blocked "$LIZA_TASK" --reason Why';
    return scenario({ files, doer }, async ({ expect, lizaIn, ok, repo, task }) => {
      const add = (id, ...flags) =>
        lizaIn(
          join(repo.root, 'api'),
          'add-task',
          '--id',
          id,
          '--desc',
          id,
          '--done',
          id,
          ...flags,
        );
      await add('route-one', '--scope', 'src/, ../docs/*.md', '--spec', 'plan.md#Plan');
      await add('route-two', '--scope', ':/src/b.txt', '--spec', 'docs/top.md');
      const [one, two] = [await task('route-o'), await task('route-t')];
      assert.deepEqual(
        [one.scope, one.spec_ref, two.scope, two.spec_ref],
        ['api/src, docs/*.md', 'api/plan.md#Plan', 'src/b.txt', 'docs/top.md'],
      );
      assert.match(
        (await expect(1, 'get', 'route')).message,
        /several start so: route-one, route-two/,
      );

      await ok('cancel-task', 'route-t');
      await expect(3, 'run');
      assert.ok(existsSync(join(repo.root, (await task('route-one')).worktree, 'draft.txt')));
      assert.deepEqual((await readdir(repo.root)).sort(), ['.git', '.liza', 'api', 'docs']);
    });
  });
});
