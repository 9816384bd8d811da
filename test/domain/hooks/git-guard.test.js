import assert from 'node:assert/strict';
import fc from 'fast-check';
import { gitRefusal } from '#src/domain/hooks/git-guard.js';
import { readScript } from '#src/domain/hooks/shell.js';
import { shellWord } from '#src/domain/engine/text.js';

const refusal = (script, mode = 'pairing') => gitRefusal(readScript(script), mode);
const gits = (text) => text.split(/\s*[|\n]\s*/).map((words) => `git ${words}`);

const DESTRUCTIVE = gits(`push -f | push origin main --force | push --force-with-lease=main
  push -uf origin x | push origin +main | push origin :old | push -d origin old | push --mirror
  reset --hard | reset -q --hard HEAD~1 | clean -f | clean -xdf | clean --force -e node_modules
  checkout . | checkout HEAD -- ./ | checkout -- * | checkout -f main | switch --discard-changes x
  restore . | restore :/ | restore --staged --worktree . | restore -SW . | rm -rf .
  branch -D old | branch --delete --force old | branch -f main HEAD~3 | branch -M main
  stash drop | stash clear | worktree remove --force ../other | update-ref -d refs/heads/x
  filter-branch --all | filter-repo --path a | reflog expire --all | gc --prune=now | prune
  commit --no-verify -m x | commit -nm x | commit -am x -n | merge --no-verify x
  -c core.hooksPath=/dev/null commit -m x | config core.hooksPath /dev/null`);
const HARMLESS = gits(`status | add -A | commit -am Work | commit -mnew | commit --no-edit
  reset | reset --soft HEAD~1 | reset --keep HEAD~1 | clean -n | clean -fdn | clean --help
  checkout main | checkout -b fix | checkout -- a.js | checkout --ours a.js | switch -c feature
  restore a.js | restore --staged . | rm -r --cached . | rm -f a.js | push --dry-run -f
  branch -d old | branch -m new | branch --format=x | stash | stash pop | stash push -m drop
  worktree remove ../other | reflog | gc | log -n 3 | diff -- . | grep -e --hard | pull --rebase
  rebase --continue | rebase --abort | config core.hooksPath .husky | config core.hooksPath`);

const WAYS = [
  (git) => `npm test && ${git}`,
  (git) => `true; false || ${git} | tail`,
  (git) => `cd sub\n(${git}) &`,
  (git) => `echo "$(${git})"`,
  (git) => `out=\`${git}\``,
  (git) => `if true; then for a in b; do ${git}; done; fi`,
  (git) => `sh -c ${shellWord(git)}`,
  (git) => `/bin/bash -o pipefail -lc ${shellWord(`eval ${shellWord(git)}`)}`,
  (git) => `bash <<'END'\n${git}\nEND`,
  (git) => `bash <<< ${shellWord(git)}`,
  (git) => `A=1 env -u B C=2 /usr/bin/${git}`,
  (git) => `sudo -u git timeout -s KILL 5m nice -n 3 ${git}`,
  (git) => `ls | xargs -I {} ${git}`,
  (git) => `find sub -execdir ${git} \\;`,
  (git) => `git submodule foreach --recursive ${shellWord(git)}`,
  (git) => git.replace('git', 'git -C "my repo" --no-pager -c a.b=c --git-dir .git'),
  (git) => git.replace('git', '"git" \\\n'),
];
const QUOTINGS = [
  (text) => `git commit -m ${shellWord(`Never ${text}; ${text}`)}`,
  (text) => `git commit -am "$(cat <<'END'\nWhy\n\n${text}\n\`${text}\`\nEND\n)"`,
  (text) => `cat > notes.md <<END\n${text}\nEND`,
  (text) => `grep -r "${text}" docs # ${text}`,
  (text) => `echo ${text}`,
  (text) => `liza mark-blocked a --reason "I need ${text}"`,
];

describe('the git guard', () => {
  it('refuses destructive git in both modes, however the shell is told to run it', () => {
    for (const git of DESTRUCTIVE) {
      assert.ok(refusal(git, 'run'), git);
      for (const way of [String, ...WAYS]) assert.ok(refusal(way(git)), way(git));
    }
    assert.match(refusal('HUSKY=0 git commit -m x'), /skips the repository's hooks/);
    assert.match(refusal('env SKIP=lint sh -c "git commit -m x"'), /skips/);
  });

  it('lets everyday git through', () => {
    for (const git of HARMLESS) {
      assert.equal(refusal(git, 'run'), undefined, git);
      for (const way of [String, ...WAYS]) assert.equal(refusal(way(git)), undefined, way(git));
    }
  });

  it('raises no alarm at quoted text, such as a commit message', () => {
    const scripts = DESTRUCTIVE.flatMap((git) => QUOTINGS.map((quote) => quote(git)));
    for (const script of [...scripts, ...gits('commit -m --no-verify | commit -qam "-n is new"')]) {
      assert.equal(refusal(script), undefined, script);
    }
  });

  it('lets a run rewrite its own branch but not push, and the other way round in pairing', () => {
    for (const git of gits('rebase main | rebase -i HEAD~3 | commit --amend')) {
      assert.match(refusal(git), /rewrites history/);
      assert.equal(refusal(git, 'run'), undefined);
    }
    for (const git of gits('push | push -u origin fix | push --follow-tags origin a:b')) {
      assert.equal(refusal(git), undefined);
      assert.match(refusal(git, 'run'), /nobody has reviewed/);
    }
  });

  it('gives the safe way, and whom to turn to', () => {
    assert.match(refusal('git reset --hard'), /git reset --keep.*ask the person/);
    assert.match(refusal('git clean -fd', 'run'), /git clean -n.*liza mark-blocked/);
  });

  it('still sees a command that broken syntax follows', () => {
    const piece = fc.constantFrom(...'"\'`(){}<>|&;$\\# \n', '$(', '<<', 'sh -c ', 'eval ', 'if ');
    const isSeen = (rest) => Boolean(refusal(`git reset --hard\n${rest.join('')}`));
    fc.assert(fc.property(fc.array(piece), isSeen), { seed: 7, numRuns: 300 });
  });
});
