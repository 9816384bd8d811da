import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { LedgerWriter } from '#dist/adapters/store/ledger-writer.js';
import { openProject } from '#dist/adapters/project/project.js';
import { findRepository } from '#dist/adapters/project/repository.js';
import { resolveSettings } from '#dist/adapters/project/resolve-settings.js';
import { saveSettings } from '#dist/adapters/records/settings.js';
import { pruneDaily } from '#dist/activities/steps/prune.js';
import { createRepository } from '#support/repository.js';
import { newTask } from '#support/tasks.js';
import { enterThrowawayHome, until } from '#support/throwaway-home.js';

const daysAgo = (days) => new Date(Date.now() - days * 86_400_000);

describe('pruning', () => {
  let home;
  beforeEach(async () => (home = await enterThrowawayHome()));
  afterEach(() => home.remove());

  it('takes what has been of no use for 30 days, and no work that is unmerged', async () => {
    const repo = await createRepository({ parent: home.root });
    const project = await openProject(await findRepository(repo.root));
    await saveSettings(project, await resolveSettings(project, repo.root));
    process.env.GIT_COMMITTER_DATE = daysAgo(40).toISOString();
    const start = await repo.git('rev-parse', 'HEAD');
    const beside = async (files) => {
      await repo.git('switch', '--quiet', '--detach', start);
      return repo.commit(files);
    };
    const [unmerged, squashed, approved, handed] = [
      await beside({ 'own.txt': 'own' }),
      await beside({ 'a.txt': 'a' }),
      await beside({ 'b.txt': 'b' }),
      await beside({ 'c.txt': 'c' }),
    ];
    const hiding = await repo.git(
      ...['commit-tree', `${squashed}^{tree}`, '-p', squashed, '-p', unmerged, '-m', 'Save'],
    );
    await repo.git('switch', '--quiet', 'main');
    const merged = await repo.commit({ 'a.txt': 'a', 'b.txt': 'b', 'c.txt': 'c' });

    const gone = {
      'saved/old/1.2': merged,
      'saved/old/1.3': squashed,
      'saved/forgotten/cleanup': merged,
      'former/one': merged,
      'away/1': merged,
      [`handed-in/${handed}`]: handed,
    };
    const kept = {
      'saved/old/1.4': unmerged,
      'saved/old/1.5': hiding,
      'saved/recent/2.2': merged,
      'saved/waits/3.2': merged,
      'saved/forgotten/at-1': unmerged,
      'former/two': unmerged,
      'remote/main': start,
      'integration/integration': merged,
      [`handed-in/${approved}`]: approved,
    };
    for (const [name, commit] of Object.entries({ ...gone, ...kept }))
      await repo.git('update-ref', `refs/liza/${name}`, commit);

    const ended = { name: 'abandoned', reason: 'No' };
    const landed = (commit, reviewCommit) => ({
      phase: { name: 'merged', mergeCommit: merged, onto: start },
      ...{ reviewCommit, handIn: { from: start, commit } },
    });
    const savedRefs = ['1.2', '1.4'].map((name) => `refs/liza/saved/old/${name}`);
    const tasks = [
      ['old', 31, { phase: ended, savedRefs }],
      ['recent', 29, { phase: ended }],
      ['waits', 400, {}],
      ['proven', 31, landed(approved, approved)],
      ['handed', 31, landed(handed, merged)],
    ].map(([id, days, fields], at) => ({
      ...{ ...newTask(id), ...fields, sequence: at + 1 },
      history: [{ time: daysAgo(days).toISOString(), event: 'created' }],
    }));
    const ledger = new LedgerWriter(project);
    await ledger.exclusively((open) => ledger.add(open, tasks));
    const totals = ledger.totals();
    const runs = join(project.home, 'runs');
    const folders = { 'old@1': 0, 'recent@2': 99, 'waits@3': 99, 'stray@8': 31, 'new@9': 1 };
    for (const [name, days] of Object.entries({ ...folders, '@queue/x': 31, '@queue/y': 1 })) {
      mkdirSync(join(runs, name), { recursive: true });
      utimesSync(join(runs, name), daysAgo(days), daysAgo(days));
    }

    pruneDaily(ledger, AbortSignal.timeout(1));
    await until(() => readdirSync(project.home).includes('pruned'));
    const refs = await repo.git('for-each-ref', '--format=%(refname:strip=2)', 'refs/liza');
    assert.deepEqual(refs.split('\n').sort(), Object.keys(kept).sort());
    assert.deepEqual(readdirSync(runs).sort(), ['@queue', 'new@9', 'recent@2', 'waits@3']);
    assert.deepEqual(readdirSync(join(runs, '@queue')), ['y']);
    assert.deepEqual(ledger.task('old').savedRefs, [savedRefs[1]]);
    assert.deepEqual(ledger.totals(), totals);
  });
});
