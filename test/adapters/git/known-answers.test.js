import assert from 'node:assert/strict';
import { KnownAnswers } from '#dist/adapters/git/known-answers.js';

describe("git's known answers", () => {
  const [one, two] = ['a', 'b'].map((digit) => digit.repeat(40));
  function kept(line, stdout = 'answer') {
    const known = new KnownAnswers();
    known.note('/repo', line.split(' '), stdout);
    assert.equal(known.get('/other', line.split(' ')), undefined);
    return known.get('/repo', line.split(' ')) === stdout;
  }

  it('are those about hashes, and never one about a name that can move', () => {
    const about = (name) => [
      `rev-parse --verify ${name}^{tree}`,
      `merge-base --is-ancestor ${one} ${name}`,
      `ls-tree -r -z ${name}`,
    ];
    assert.deepEqual(
      about(two).map((line) => kept(line)),
      [true, true, true],
    );
    for (const name of ['HEAD', 'refs/heads/main', `task/${two}`, 'abcdef1'])
      assert.deepEqual(
        about(name).filter((line) => kept(line)),
        [],
      );
    assert.equal(kept(`ls-tree -r -z ${one}`, 'x'.repeat(60_000)), false);
  });
});
