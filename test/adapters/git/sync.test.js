import assert from 'node:assert/strict';
import fc from 'fast-check';
import { planSync } from '#dist/adapters/git/sync.js';
import { useProjects } from './projects.js';

describe('planSync', () => {
  const project = useProjects();
  const contents = async ({ repo, filesOf }, commit = 'integration') =>
    Object.fromEntries(
      await Promise.all((await filesOf(commit)).map(async (f) => [f, await repo.read(commit, f)])),
    );

  it('fast-forwards, merges with a trailer, or has nothing to do, and moves no ref', async () => {
    const { repo, git, mergeTask, sync } = await project();
    await repo.git('branch', 'integration');
    assert.deepEqual(await sync(), { outcome: 'current' });
    const first = await repo.commit({ c: '1' });
    assert.deepEqual(await sync(), {
      outcome: 'ready',
      commit: first,
      newCommits: 1,
      squashed: false,
    });
    const tip = await mergeTask('one', { d: 'd' });
    assert.deepEqual(await sync(first), { outcome: 'current' });

    await repo.commit({ c: '2' });
    const base = await repo.commit({ c: '3' });
    const before = [await repo.snapshot(), await repo.git('for-each-ref')];
    const request = { tip, base, baseBranch: 'main', integrationBranch: 'integration' };
    const { commit, ...rest } = await planSync(git, request);
    assert.deepEqual(rest, { outcome: 'ready', newCommits: 2, squashed: false });
    assert.equal(
      await repo.git('log', '-1', '--format=%P%n%B', commit),
      `${tip} ${base}\nSync main into integration\n\nLiza-Sync: ${base}`,
    );
    assert.deepEqual([await repo.read(commit, 'c'), await repo.read(commit, 'd')], ['3', 'd']);
    assert.deepEqual([await repo.snapshot(), await repo.git('for-each-ref')], before);
  });

  it('reports a real conflict, and an unrelated history', async () => {
    const { repo, mergeTask, sync } = await project();
    await mergeTask('one', { 'é x': 'shared\nours\n' });
    await repo.commit({ 'é x': 'shared\ntheirs\n' });
    assert.deepEqual(await sync(), { outcome: 'conflict', files: ['é x'] });
    await repo.git('reset', await repo.git('commit-tree', '-m', 'Anew', 'HEAD^{tree}'));
    assert.deepEqual(await sync(), { outcome: 'unrelated' });
  });

  const copiers = {
    'squash-merged': ({ squash }, upTo) => squash(upTo),
    rebased: async ({ repo }, upTo) => {
      await repo.git('rebase', 'main', upTo);
      await repo.git('checkout', '-B', 'main');
    },
    'cherry-picked': async ({ repo }, upTo) => {
      const merges = await repo.git('rev-list', '--reverse', '--merges', `main..${upTo}`);
      await repo.git('cherry-pick', '-m1', ...merges.split('\n'));
    },
  };
  for (const [copied, copy] of Object.entries(copiers)) {
    for (const part of ['all', 'an earlier part']) {
      it(`recognises ${part} ${copied}, then edited and reverted`, async () => {
        const context = await project({ a: 'start\n' });
        const { repo, mergeTask, sync } = context;
        await mergeTask('one', { a: 'draft\n', tmp: 't' }, { a: 'one\n', b: 'b\n', bin: '\0' });
        const second = await mergeTask('two', { a: 'two\n', c: 'c\n' }, { tmp: null });
        const third = await mergeTask('three', { c: 'three\n' });
        await repo.commit({ own: 'own' });
        await copy(context, part === 'all' ? third : second);
        await repo.commit({ a: 'edited\n', b: null, bin: '\0\0' });

        assert.equal((await sync()).squashed, true);
        assert.deepEqual(await contents(context), {
          a: 'edited\n',
          bin: '\0\0',
          c: 'three\n',
          own: 'own',
        });
      });
    }
  }

  it('recognises one task picked from the middle and reverted', async () => {
    const context = await project({ a: 'a' });
    const { repo, mergeTask, sync } = context;
    await mergeTask('one', { b: 'b' });
    await repo.git('cherry-pick', '-m1', await mergeTask('two', { c: 'c' }));
    await mergeTask('three', { d: 'd' });
    await repo.git('revert', '--no-edit', 'HEAD');
    await sync();
    assert.deepEqual(await contents(context), { a: 'a', b: 'b', d: 'd' });
  });

  it('believes a squash or a pick that was edited before it was committed', async () => {
    const context = await project({ a: 'a' });
    const { repo, mergeTask, sync } = context;
    await mergeTask('one', { a: 'one', b: 'b' });
    await repo.git('merge', '--squash', 'integration');
    await repo.write({ a: 'edited' });
    await repo.git('commit', '--all', '--no-edit');
    await mergeTask('two', { c: 'c' });
    await repo.git('cherry-pick', '-x', `${await mergeTask('three', { d: 'd' })}^2`);
    await repo.write({ d: 'edited' });
    await repo.git('commit', '--all', '--amend', '--no-edit');
    await sync();
    assert.deepEqual(await contents(context), { a: 'edited', b: 'b', c: 'c', d: 'edited' });
  });

  it('drops nothing of a task that the user only partly wrote themselves', async () => {
    const context = await project({ a: 'a' });
    await context.mergeTask('one', { a: 'same', b: 'b' });
    await context.repo.commit({ a: 'same' });
    assert.equal((await context.sync()).squashed, false);
    assert.deepEqual(await contents(context), { a: 'same', b: 'b' });
  });

  it('follows a base that was amended, and then restored', async () => {
    const context = await project({ a: 'a' });
    const { repo, mergeTask, sync, git } = context;
    const original = await repo.commit({ a: 'typo', mistake: 'x' });
    await mergeTask('one', { b: 'b' });
    await repo.git('reset', '--hard', 'HEAD~');
    const amended = await repo.commit({ a: 'fixed' });

    await sync(original);
    assert.deepEqual(await contents(context), { a: 'fixed', b: 'b' });
    assert.ok(await git.isAncestor(amended, 'integration'));
    assert.deepEqual(await sync(original), { outcome: 'current' });
    await repo.git('reset', '--hard', original);
    await sync(amended);
    assert.deepEqual(await contents(context), { a: 'typo', b: 'b', mistake: 'x' });
  });

  it('follows a base that dropped a commit, and then took it back', async () => {
    const context = await project({ a: 'a' });
    const { repo, mergeTask, sync, base } = context;
    const dropped = await repo.commit({ c: 'c' });
    await mergeTask('one', { b: 'b' });
    await repo.git('reset', '--hard', base);
    await sync(dropped);
    assert.deepEqual(await contents(context), { a: 'a', b: 'b' });
    await repo.git('reset', '--hard', dropped);
    await sync(base);
    assert.deepEqual(await contents(context), { a: 'a', b: 'b', c: 'c' });
  });

  it('keeps tasks whose landing was undone, and does not repeat those that were rebased', async () => {
    const context = await project({ a: 'a' });
    const { repo, mergeTask, sync, base } = context;
    const landed = await mergeTask('one', { b: 'b', c: 'c' });
    assert.deepEqual(await sync(landed), { outcome: 'current' });
    const upstream = await repo.commit({ d: 'd' });
    await sync(landed);
    assert.deepEqual(await contents(context), { a: 'a', b: 'b', c: 'c', d: 'd' });

    await repo.git('update-ref', 'refs/heads/integration', landed);
    await repo.git('reset', '--hard', landed);
    await repo.git('rebase', '--onto', upstream, base);
    await repo.commit({ b: 'edited', c: null });
    await sync(landed);
    assert.deepEqual(await contents(context), { a: 'a', b: 'edited', d: 'd' });
  });

  it('follows an amended first commit, and shrugs at a last base that is gone', async () => {
    const context = await project({ a: 'a' });
    const { repo, mergeTask, sync, base } = context;
    await mergeTask('one', { b: 'b' });
    await repo.write({ a: 'amended' });
    await repo.git('commit', '--all', '--amend', '--no-edit');
    await sync(base);
    assert.deepEqual(await contents(context), { a: 'amended', b: 'b' });
    await repo.commit({ c: 'c' });
    assert.equal((await sync('1'.repeat(40))).outcome, 'ready');
  });

  it("always ends with the user's files plus the tasks that they have not taken", () => {
    const round = fc.record({
      tasks: fc.integer({ min: 1, max: 3 }),
      taken: fc.nat(3),
      afterwards: fc.constantFrom('edit', 'delete', 'nothing'),
    });
    const property = fc.asyncProperty(
      fc.array(round, { minLength: 3, maxLength: 3 }),
      async (rounds) => {
        const context = await project({ log: 'start\n' });
        const { repo, git, mergeTask, sync } = context;
        const pending = [];
        let [count, lastBase] = [0, context.base];
        for (const { tasks, taken, afterwards } of rounds) {
          for (let made = 0; made < tasks; made++) {
            const id = `t${++count}`;
            const files = { [id]: `${id}\n`, log: `${id} was here\n` };
            pending.push({ id, files });
            await mergeTask(id, files);
          }
          const copied = pending.splice(0, taken);
          await repo.commit(Object.assign({}, ...copied.map(({ files }) => files)), 'Squash');
          if (copied.length && afterwards !== 'nothing') {
            await repo.commit({ [copied[0].id]: afterwards === 'edit' ? 'edited\n' : null });
          }
          assert.equal((await sync(lastBase)).outcome, 'ready');
          lastBase = await git.tipOf('main');
          const expected = Object.assign(
            await contents(context, 'main'),
            ...pending.map(({ files }) => files),
          );
          assert.deepEqual(await contents(context), expected);
        }
      },
    );
    return fc.assert(property, { seed: 7, numRuns: 3, endOnFailure: true });
  });
});
