import assert from 'node:assert/strict';
import { isReadOnlyScript } from '#src/domain/hooks/read-only.js';
import { readScript } from '#src/domain/hooks/shell.js';

const thoseThatRead = (lines) => lines.filter((line) => isReadOnlyScript(readScript(line)));

describe('a read-only shell command', () => {
  it('may look at files and at git, in chains and loops', () => {
    const lines = [
      'cd ~/.liza && cat PAIRING_MODE.md "$HOME"/x 2>/dev/null | head -50',
      `bash -lc "sed -n '1,200p' a.md; rg -n 'a > b' . 2>&1"`,
      'for f in *.md; do echo "$f"; cat < "$f"; done',
      '[ -f GUARDRAILS.md ] && cat "$(git rev-parse --show-toplevel)/GUARDRAILS.md" || true',
      'git -C sub status --short; git branch -vv; git stash list; git config --get user.name',
      "git remote -v; git tag --list; eval 'ls'",
      'find . -name "*.js" | sort | xargs wc -l',
    ];
    assert.deepEqual(thoseThatRead(lines), lines);
  });

  it('is none that writes, however little, or that is unknown or malformed', () => {
    const lines = [
      ...['echo a > b', 'cat a >> b', '{ ls; } &> b', 'ls >& b', '> b', 'cat <<END > b\nEND'],
      ...['cat a | tee b', 'ls $(rm a)', 'cat <(touch a)', 'ls; rm a', 'A=$(rm a)', 'sh run.sh'],
      ...['sed -i s/a/b/ c', 'sed -n 1p -i c', "sed -n 'w b' a", 'sort -o a a', 'find . -delete'],
      ...['git add .', 'git branch new', 'git stash', 'git diff --output=a', 'git config a.b c'],
      ...['git remote remove origin', 'git tag v1', 'sed -i 1p a', "eval 'rm a'"],
      ...['npm test', '$EDITOR a', 'env A=1 node a.js', 'ls | xargs rm', 'cat "a', 'cat a | sh'],
    ];
    assert.deepEqual(thoseThatRead(lines), []);
  });
});
