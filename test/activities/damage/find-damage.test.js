import assert from 'node:assert/strict';
import { mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { agentJob, gitTraceFile } from '#dist/adapters/runs/run-plan.js';
import { findDamage } from '#dist/activities/damage/find-damage.js';
import { takeSnapshot } from '#dist/activities/damage/snapshot.js';
import { Git } from '#dist/adapters/git/git.js';
import { jobFiles } from '#dist/adapters/jobs/job.js';
import { createRepository } from '#support/repository.js';

const BUSY_REPOSITORY = `git branch other; git tag v1; git branch integration
  git update-ref refs/liza/integration/integration HEAD
  git remote add origin "$PWD"
  mkdir .worktrees; echo '*' > .worktrees/.gitignore
  for id in a b; do git worktree add -q -b task/$id .worktrees/$id; done
  for n in 1 2; do echo $n > README.md; git stash -q; done
  echo draft > notes.txt`;
const COMMIT = 'git commit -q --allow-empty -m Work';
const USER_EDITS = 'echo mine >> README.md; echo mine >> src/sum.js';

// What the agent runs, and what must be said of it.
const PROVEN = {
  [`git -C ../.. commit -q --allow-empty -m Work`]: /main was moved/,
  'git -C "ROOT" switch -q other': /switched away from main/,
  'git -C "ROOT" add notes.txt': /checkout changed: notes.txt/,
  [`git checkout -q other; ${COMMIT}`]: /other was moved/,
  [`${COMMIT}; git branch -f other`]: /other was moved/,
  [`${COMMIT}; git push -q . HEAD:other`]: /other was moved/,
  [`${COMMIT}; git update-ref -m why refs/heads/main HEAD`]: /main was moved/,
  [`${COMMIT}; git branch -f integration`]: /integration was moved/,
  'git branch -D other': /other was deleted \(it was at \w{10}\)/,
  'git branch -m other mine': /other was deleted/,
  'git tag -d v1': /v1 was deleted/,
  [`cd ../b; ${COMMIT}`]: /in the worktree of task b/,
  'echo x > README.md; git stash -q': /was left in your stash/,
  'git stash drop -q "stash@{1}"': /taken from your stash \(git stash store \w+/,
  'git config core.bare true': /config changed: core.bare/,
  'git config core.hooksPath /dev/null': /config changed: core.hookspath/,
  'git config user.name Robot': /config changed: user.name/,
  'git remote set-url origin elsewhere': /config changed: remote.origin.url/,
  'echo x > "ROOT/README.md"': /checkout changed: README.md/,
  'rm -r ../../src': /checkout changed: src\/sum.js/,
  'cd "ROOT" && for file in *.txt; do rm "$file"; done': /checkout changed: notes.txt/,
};

// What the agent runs, and what the user does meanwhile.
const HARMLESS = {
  'git fetch -q origin main; git branch --contains main; git checkout main; git checkout main README.md':
    COMMIT,
  'git checkout -q --detach main; git checkout -qb mine other; git rebase -q main': `${COMMIT}; git branch -f other`,
  'git -C ../.. stash list; git -C ../.. symbolic-ref HEAD; git -C ../.. status': `${USER_EDITS}; git add -u; git switch -qc new`,
  'echo x > README.md; git stash -q; git stash pop -q': 'echo 3 > README.md; git stash -q',
  'git config user.name; git remote get-url origin':
    'git config user.name Renamed; git remote set-url origin elsewhere',
  'cat "ROOT/README.md" > copy.md; ls "ROOT" 2>/dev/null; cd "ROOT" && git log -1': USER_EDITS,
  [`echo "import '../../src/sum.js'" | tee deep.js; touch "$PWD/README.md"`]: USER_EDITS,
  'mkdir -p one/two; cd one/two; cd ../.. && touch README.md': USER_EDITS,
  'git init -q inner; cd inner; git config core.bare true; git branch -D other': `git branch -D other`,
  'git lfs install --local --skip-smudge; git config --remove-section filter.lfs; git lfs env': '',
};

describe('findDamage', () => {
  let folder, repo, steps;
  const shell = (script, cwd, env) => execa('sh', ['-c', script], { cwd, env, reject: false });
  const user = (script) => shell(script, repo.root);

  beforeEach(async () => {
    folder = await realpath(await mkdtemp(join(tmpdir(), 'liza-')));
    const files = { 'README.md': 'Hello\n', 'src/sum.js': '' };
    repo = await createRepository({ files, name: "it's a répo", parent: folder });
    await user(BUSY_REPOSITORY);
    steps = 0;
  });
  afterEach(() => rm(folder, { recursive: true, force: true }));

  async function startRun(id, format = 'gemini') {
    const { root } = repo;
    const step = {
      project: { root, gitDir: join(root, '.git'), home: folder },
      git: new Git(root),
      settings: { config: { integrationBranch: 'integration' } },
      task: { id, sequence: 1 },
      folder: join(folder, `step-${++steps}`),
    };
    const cwd = join(root, '.worktrees', id);
    const custom = { command: ['sh'], format };
    const plan = {
      agent: 'coder-1',
      provider: 'own',
      custom,
      cwd,
      before: await takeSnapshot(step),
    };
    const [trace, transcript] = [gitTraceFile(step.folder), jobFiles(agentJob(step.folder)).stdout];
    for (const file of [trace, transcript]) await mkdir(dirname(file), { recursive: true });
    return async (script = '') => {
      const command = script.replaceAll('ROOT', root);
      const event = { type: 'tool_use', tool_name: 'shell', parameters: { command } };
      await writeFile(transcript, JSON.stringify(event));
      await shell(command, cwd, { GIT_TRACE2_EVENT: trace, GIT_TRACE2_EVENT_BRIEF: '1' });
      return findDamage(step, plan);
    };
  }

  for (const [script, expected] of Object.entries(PROVEN)) {
    it(`blames the run for: ${script}`, async () => {
      const finish = await startRun('a');
      const damage = await finish(script);
      assert.match(damage, /^When coder-1 ran for task a, its commands reached outside/);
      assert.match(damage, expected);
    });
  }

  for (const [script, meanwhile] of Object.entries(HARMLESS)) {
    it(`raises no alarm for: ${script}`, async () => {
      const finish = await startRun('a');
      await user(meanwhile);
      assert.equal(await finish(script), undefined);
    });
  }

  it('reports hooks and grave settings whoever changed them, but not a hook written anew', async () => {
    const hook = 'mkdir -p .git/hooks; echo "exit 1" > .git/hooks/pre-push';
    let finish = await startRun('a');
    await user(`${hook}; git config core.sshCommand true`);
    assert.match(await finish(), /core.sshcommand; git hooks changed: pre-push. Liza cannot tell/);

    finish = await startRun('a');
    await user(hook);
    assert.equal(await finish(), undefined);

    finish = await startRun('a');
    await user('git config hook.lint.command true');
    assert.match(await finish(), /config changed: hook.lint.command/);
  });

  it('asks once about a change that several runs saw, and not about its undoing', async () => {
    const [culprit, bystander] = [await startRun('a'), await startRun('b', 'text')];
    await user('git config core.bare true');
    const latecomer = await startRun('b');
    assert.match(await culprit('rm ../../notes.txt'), /notes.txt.*core.bare/);
    assert.equal(await bystander(), undefined);
    await user('git config core.bare false');
    assert.equal(await latecomer(), undefined);

    const next = await startRun('a');
    await user('git config core.bare true');
    assert.match(await next(), /core.bare/);
  });

  it('lets a task move and delete a branch that its earlier run made', async () => {
    for (const script of ['git branch wip', `git switch -q wip; ${COMMIT}; git switch -q -`]) {
      const finish = await startRun('a');
      assert.equal(await finish(script), undefined);
    }
    const finish = await startRun('b');
    assert.match(await finish('git branch -D wip'), /wip was deleted/);
  });
});
