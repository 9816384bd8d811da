import assert from 'node:assert/strict';
import { Git } from '#src/adapters/git/git.js';
import { mergeWork } from '#src/adapters/git/merge-work.js';
import { createRepository } from '#support/repository.js';

describe('mergeWork', () => {
  const LOG = '# Log\r\n\r\n- é\r\n';
  let repository;
  before(async () => {
    repository = await createRepository({
      files: {
        'docs/CHANGELOG.md': LOG,
        NEWS: 'old\n',
        'list.js': 'old\n',
        'go.sum': 'z v1 h1:z\n',
      },
    });
  });
  after(() => repository.remove());

  async function merge(...sides) {
    const commits = [];
    for (const files of sides) {
      await repository.git('checkout', '--quiet', '--detach', 'main');
      commits.push(await repository.commit(files));
    }
    return mergeWork(new Git(repository.root), ...commits);
  }

  it('keeps the entries that both sides add to each log, byte for byte', async () => {
    const adding = (word) => ({
      'docs/CHANGELOG.md': LOG.replace('- é', `- ${word}\r\n- é`),
      NEWS: `old\n${word}\n`,
    });
    const { tree, conflicts } = await merge(adding('one'), adding('two'));
    assert.deepEqual(conflicts, []);
    assert.equal(
      await repository.git('show', `${tree}:docs/CHANGELOG.md`),
      '# Log\r\n\r\n- one\r\n- two\r\n- é',
    );
    assert.equal(await repository.git('show', `${tree}:NEWS`), 'old\none\ntwo');
  });

  it('merges a lockfile by its entries', async () => {
    const adding = (name) => ({ 'go.sum': `${name} v1 h1:${name}\nz v1 h1:z\n` });
    const { tree } = await merge(adding('b'), adding('a'));
    assert.equal(await repository.git('show', `${tree}:go.sum`), 'a v1 h1:a\nb v1 h1:b\nz v1 h1:z');
  });

  it('leaves an edited entry, a deleted log and any other file to an agent', async () => {
    for (const [ours, theirs] of [
      [{ NEWS: 'new\n' }, { NEWS: 'old\ntwo\n' }],
      [{ NEWS: null }, { NEWS: 'old\ntwo\n' }],
      [{ 'list.js': 'old\none\n' }, { 'list.js': 'old\ntwo\n' }],
    ])
      assert.deepEqual((await merge(ours, theirs)).conflicts, Object.keys(ours));
  });
});
