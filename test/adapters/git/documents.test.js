import assert from 'node:assert/strict';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { specFileAt, specHashAt } from '#dist/adapters/project/specs.js';
import { Git } from '#dist/adapters/git/git.js';
import { doubtAbout } from '#dist/domain/spec-section.js';
import { createRepository } from '#support/repository.js';

const SPEC = '# Café\r\nIt brews.\r\n# Storage\r\nOn disk.\r\n';
const wide = Buffer.from(`\uFEFF${SPEC}`, 'utf16le');
const FILES = {
  'plain.md': SPEC,
  'little.md': wide,
  'big.md': Buffer.from(wide).swap16(),
  'latin.md': Buffer.from(SPEC, 'latin1'),
  'binary.md': Buffer.from([1, 2, 0, 0, 0, 3]),
};

describe('a committed spec', () => {
  let repo, git;
  before(async () => {
    repo = await createRepository();
    git = new Git(repo.root);
    for (const [name, bytes] of Object.entries(FILES))
      await writeFile(join(repo.root, name), bytes);
    await repo.git('add', '.');
    await repo.git('commit', '-m', 'Specs');
  });
  after(() => repo.remove());

  it('reads the same in UTF-16, and not at all if it is binary', async () => {
    const hashOf = (file) => specHashAt(git, 'main', `${file}#Café`);
    assert.equal(await git.documentOf('main:big.md'), SPEC);
    assert.equal(await hashOf('little.md'), await hashOf('plain.md'));
    assert.equal(await git.documentOf('main:binary.md'), undefined);
  });

  it('is doubted for a heading that it lacks, or another encoding', async () => {
    const doubt = async (ref) => doubtAbout(await specFileAt(git, 'main', ref), ref);
    assert.equal(await doubt('little.md#storage'), undefined);
    assert.equal(
      await doubt('plain.md#Storag'),
      'plain.md has no heading "Storag", so agents get the whole file. Did you mean "Storage"?',
    );
    assert.match(await doubt('latin.md'), /^latin\.md is not UTF-8 text/);
  });
});
