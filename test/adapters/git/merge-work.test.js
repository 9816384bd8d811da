import assert from 'node:assert/strict';
import { Git } from '#src/adapters/git/git.js';
import { mergeWork } from '#src/adapters/git/merge-work.js';
import { createRepository } from '#support/repository.js';

const goTest = (name) =>
  `\nfunc Test${name}(t *testing.T) {\n\tif f("${name}") != 1 {\n\t\tt.Fatal("no")\n\t}\n}\n`;
const pyTest = (name, value = 1) => `\n\ndef test_${name}():\n    assert f() == ${value}\n`;
const suite = (...names) =>
  `describe('f', () => {\n${names.map((name) => `  it('${name}', () => {\n    assert.ok(f('${name}'));\n  });\n`).join('')}});\n`;
const GO = `package a\n${goTest('Old')}`;
const PY = `import pytest\n${pyTest('old')}`;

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
        'a_test.go': GO,
        'test_a.py': PY,
        'a.test.js': suite('old'),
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

  it('keeps the whole tests that both sides add at one place', async () => {
    const adding = (...names) => ({
      'a_test.go': GO + names.map(goTest).join(''),
      'test_a.py': PY + names.map((name) => pyTest(name)).join(''),
      'a.test.js': suite('old', ...names),
    });
    const { tree, conflicts } = await merge(adding('One'), adding('Two'));
    assert.deepEqual(conflicts, []);
    for (const [path, text] of Object.entries(adding('One', 'Two')))
      assert.equal(await repository.git('show', `${tree}:${path}`), text.trimEnd());
  });

  it('leaves to an agent the tests that would be lost or changed by joining', async () => {
    const beforeOld = (text) => PY.replace('def ', `${text}def `);
    for (const [ours, theirs] of [
      [PY + pyTest('same', 1), PY + pyTest('same', 2)],
      [PY + pyTest('one'), `${PY}    assert g()\n`],
      [`${PY}    assert h()\n`, `${PY}    assert g()\n`],
      [beforeOld('@pytest.mark.skip\n'), beforeOld(pyTest('two').trimStart())],
      [PY + pyTest('one'), PY.replace('== 1', '== 2')],
    ]) {
      const { conflicts } = await merge({ 'test_a.py': ours }, { 'test_a.py': theirs });
      assert.deepEqual(conflicts, ['test_a.py'], theirs);
    }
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
