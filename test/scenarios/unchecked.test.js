import assert from 'node:assert/strict';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { seedApproved } from '#support/approved-tasks.js';
import { scenario } from '#support/scenario.js';
import { byTask, linesOf, reasonsOf } from '#support/context.js';

const write = (path, text) => `printf '${text}\\n' > ${path}`;

describe('a project with no checks', () => {
  it('merges prose, keeps code for a person, and tells a doer what git ignores', () => {
    const doer = byTask({
      code: `${write('a.sh', 'echo a')}; submit`,
      prose: `touch guide.md asked.txt spare.txt; submit > "$MARKS/said"; git add --force asked.txt`,
    });
    return scenario({ config: { checks: undefined }, doer }, async (world) => {
      const { add, expect, home, liza, ok, repo, task } = world;
      await mkdir(join(home, '.config/git'), { recursive: true });
      await writeFile(join(home, '.config/git/ignore'), '*.txt\n');
      await repo.git('config', '--unset', 'core.excludesFile');
      // As if its check had gone between its submission and its merge.
      await seedApproved(world, { queued: { 'b.sh': '' } });
      await add('code', 'prose');
      await expect(3, 'run');

      assert.match(linesOf(world, 'said').at(-1), /"asked.txt", "spare.txt".*git add --force/);
      const merged = await repo.git('diff', '--name-only', 'main', 'integration');
      assert.equal(merged, 'asked.txt\nguide.md');
      const saved = reasonsOf(await task('prose'), 'work_saved')[0].split(' ');
      assert.equal(await repo.read(saved.at(-1), 'spare.txt'), '');
      assert.match((await liza('verify')).stdout, /^VERIFIED/);
      assert.match((await liza('status')).all, /No check covers a\.sh[^]*liza approve code/);

      assert.match((await task('queued')).blocked_reason, /No check covers b\.sh/);

      await ok('approve', 'code');
      await ok('approve', 'queued');
      await ok('run');
      assert.equal(world.runs('doer').length, 2);
      const { exitCode, stdout } = await liza('verify');
      assert.equal(exitCode, 3);
      assert.match(stdout, /^UNCHECKED: [^]*no check covered a\.sh: it was merged on .*approval/);
      assert.match(stdout, /no check covered b\.sh/);
      await ok('verify', '--since', 'integration');
    });
  });

  it('holds a merge to the check that another task has added since it began', () => {
    const doer = byTask({
      first: `wait_for begun; ${write('Makefile', 'lint:\\n\\t! grep -q bad *.md')}; submit`,
      second: `mark begun; wait_for go; ${write('b.md', 'bad')}; submit`,
    });
    const config = { checks: undefined, max_coder_iterations: 1 };
    return scenario({ config, doer }, async (world) => {
      const { add, mark, ok, reaches, repo } = world;
      await add('first', 'second');
      await ok('run', '--detach');
      await reaches('first', 'MERGED');
      await mark('go');
      const second = await reaches('second', 'BLOCKED');
      assert.match(reasonsOf(second, 'integration_failed').join(), /make lint/);
      assert.equal(await repo.read('integration', 'b.md'), undefined);
      assert.deepEqual((await ok('verify')).unchecked, []);
    });
  });
});
