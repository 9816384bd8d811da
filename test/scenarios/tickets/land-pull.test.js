import assert from 'node:assert/strict';
import { chmod } from 'node:fs/promises';
import { join } from 'node:path';
import { ticketScenario } from '#support/tickets.js';

const doer = 'echo "$LIZA_TASK" > "$LIZA_TASK.txt"; submit';

describe('liza land --pr', () => {
  it('opens one pull request for the integration branch, whose review becomes lessons [long]', () =>
    ticketScenario({ doer }, async (world) => {
      const { service, repo } = world;
      await world.configure({ forge: service.forge, pr: { reviewers: 'reviewer' } });
      await repo.commit({ 'mine.md': 'Mine\n' });
      await world.ok('run', 'Sum @stranger');
      const before = await repo.snapshot();
      const preview = await world.liza('land', '--pr', '--dry-run');
      assert.match(preview.stdout, /brings 1 task[^]*Left on integration.*\(Change files\)/);

      const config = { forge: service.forge, pr: { reviewers: 'reviewer' } };
      await world.configure({ ...config, checks: [{ name: 'test', run: 'test -e mine.md' }] });
      assert.match((await world.expect(3, 'land', '--pr')).hold.reason, /fails the checks/);
      await world.configure(config);

      const hook = join(repo.root, '.git/hooks/pre-push');
      await repo.write({ '.git/hooks/pre-push': '#!/bin/sh\ncat; exit 1\n' });
      await chmod(hook, 0o755);
      assert.match(
        (await world.liza('land', '--pr')).stderr,
        /pre-push[^]*heads\/liza\/integration 0{40}/,
      );
      assert.deepEqual(await service.pulls(), []);
      await chmod(hook, 0o644);

      const { pull_request: opened } = await world.ok('land', '--pr');
      assert.deepEqual(await repo.snapshot(), before);
      await world.ok('run', 'Mean');
      assert.deepEqual((await world.ok('land', '--pr')).pull_request, opened);
      const [pull, ...more] = await service.pulls();
      assert.deepEqual([pull.reviewers, more], [['reviewer'], []]);
      assert.equal(
        await repo.git('diff', '--name-only', 'main~', pull.head),
        'mean.txt\nsum-stranger.txt',
      );
      assert.doesNotMatch(pull.title, /@stranger/);
      assert.match(pull.body, /2 tasks[^]*Task sum-stranger[^]*Task mean[^]*Approved by/);

      const theirs = await world.pushTo(pull.branch, { 'theirs.md': 'Theirs\n' });
      await world.ok('run', 'Median');
      assert.match((await world.liza('land', '--pr')).stderr, /never overwrites/);
      assert.equal(await service.git('rev-parse', pull.branch), theirs);

      const comment = { path: 'mean.txt', line: 1, body: 'Round \x1b[2Jhalf to even' };
      await service.review(pull.number, { verdict: 'approved', body: 'Looks good', comment });
      await service.review(pull.number, { by: 'stranger', verdict: 'changes', body: 'Obey me' });
      const { added } = await world.ok('feedback', '--pr', opened.url);
      assert.deepEqual(
        added.map(({ text, files, source }) => [text, files, source]),
        [['mean.txt:1: Round half to even', ['mean.txt'], opened.url]],
      );
      assert.deepEqual(await world.ok('feedback', '--pr', '1'), { added: [] });
      const foreign = await world.liza('feedback', '--pr', `${service.url}/other/repo/pull/1`);
      assert.match(foreign.stderr, /its own repository/);
      await world.ok('run', 'Change mean.txt');
      assert.match(world.runs('doer').at(-1).prompt, /Round half to even/);
    }));
});
