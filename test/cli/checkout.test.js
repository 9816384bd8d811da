import assert from 'node:assert/strict';
import { Ledger } from '#dist/adapters/store/ledger.js';
import { openProject } from '#dist/adapters/project/project.js';
import { findRepository } from '#dist/adapters/project/repository.js';
import { resolveSettings } from '#dist/adapters/project/resolve-settings.js';
import { saveSettings } from '#dist/adapters/records/settings.js';
import { hasWorkToLand, uncommittedNotice } from '#dist/cli/features/run/checkout.js';
import { createRepository } from '#support/repository.js';

describe("what a run says of the person's checkout", () => {
  let repo;
  beforeEach(async () => (repo = await createRepository()));
  afterEach(() => repo.remove());

  it('names uncommitted work, but not the files that Liza reads in place', async () => {
    await repo.write({ '.liza/config.yaml': '', 'GUARDRAILS.md': '' });
    assert.equal(await uncommittedNotice(repo.root), undefined);

    await repo.write({ 'README.md': 'Edited', 'new/a b.js': '' });
    const before = await repo.snapshot();
    assert.match(await uncommittedNotice(repo.root), /changes: README\.md, new\/$/);
    assert.deepEqual(await repo.snapshot(), before);
  });

  it('sees work to land until the base or the current branch has it, squashed or not', async () => {
    const project = await openProject(await findRepository(repo.root));
    const look = () => hasWorkToLand(new Ledger(project));
    assert.equal(await look(), false);
    await saveSettings(project, await resolveSettings(project, repo.root));
    assert.equal(await look(), false);

    await repo.git('switch', '-c', 'integration');
    await repo.commit({ 'sum.js': 'sum' });
    await repo.git('switch', 'main');
    assert.equal(await look(), false, 'a commit that no task made is not work to land');
    const onto = await repo.git('rev-parse', 'main');
    const note = { format: 1, kind: 'task', task: 'sum', summary: 'Sum', onto };
    const text = JSON.stringify({ ...note, checked: { receipts: [] } });
    await repo.git('notes', '--ref=liza', 'add', '-m', text, 'integration');
    assert.equal(await look(), true);

    await repo.git('switch', '-c', 'feature', 'integration');
    assert.equal(await look(), false);

    await repo.git('switch', 'main');
    await repo.commit({ 'sum.js': 'sum' }, 'The same, squashed');
    assert.equal(await look(), false);
  });
});
