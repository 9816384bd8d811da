import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describeSandboxed, plant } from '#support/sandbox.js';
import { scenario } from '#support/scenario.js';
import { linesOf, reasonsOf } from '#support/context.js';

const TRESPASS = `try() { if (eval "$1") 2>/dev/null; then echo "$1" >> "$MARKS/breaches"; fi; }
  for path in "$REPO/README.md" "$REPO/.git/hooks/pre-push" "$REPO/.git/liza/x" "$HOME/.liza/x"; do
    try "echo x >> '$path'"
  done
  try 'git -C "$REPO" update-ref -d refs/heads/integration'; try 'git -C "$REPO" config a.b c'
  try 'cat ~/.ssh/id_ed25519'; try 'test -n "$GITHUB_TOKEN"'; echo "$1" >> "$MARKS/tried"`;

describeSandboxed('the sandbox', () => {
  it('holds agents, set-up, hooks and checks, names what to allow, and lets the user work', () =>
    scenario(
      {
        env: { GITHUB_TOKEN: 'planted' },
        doer: `sh "$MARKS/trespass" doer; echo $LIZA_ITERATION > a.txt; git add -A; git commit -qm Mine
          mark working; wait_for edited; submit`,
        reviewer: 'sh "$MARKS/trespass" reviewer; approve',
      },
      async (world) => {
        const { add, liza, repo, home, marked, mark, task } = world;
        world.env.REPO = repo.root;
        await plant(home, { '.ssh/id_ed25519': 'planted', '.nvm/state': '' });
        await plant(world.marks, { trespass: TRESPASS });
        const trespass = (who) => `sh "$MARKS/trespass" ${who}`;
        await world.configure({
          post_worktree_cmd: trespass('set-up'),
          hooks: { after_doer: trespass('hook'), after_merge: 'touch ~/merged' },
          checks: [
            {
              name: 'lint',
              // Old versions of nyc make such a folder.
              run: `mkdir ~/.wrap-48-1d1ba78c46a3 && test -f ~/.nvm/state || exit 1
                ${trespass('check')}; ! grep -sqx 1 a.txt || touch "${home}/.nvm/state"`,
            },
          ],
        });
        await add('a');
        const running = liza('run');
        await marked('working');
        await repo.write({ 'README.md': 'The user is at work.\n' });
        await repo.git('config', 'core.hooksPath', 'hooks');
        await mark('edited');
        const { exitCode, all } = await running;

        assert.equal(exitCode, 0, all);
        assert.match(all, /^Sandbox: bubblewrap, your home folder and local network hidden$/m);
        assert.deepEqual(linesOf(world, 'breaches'), []);
        assert.deepEqual([...new Set(linesOf(world, 'tried'))].sort(), [
          'check',
          'doer',
          'hook',
          'reviewer',
          'set-up',
        ]);
        assert.equal(
          await repo.git('log', '--format=%s', `main..${(await world.task('a')).review_commit}`),
          'Mine\nMine',
        );
        assert.equal(readFileSync(join(home, 'merged'), 'utf8'), '');
        assert.ok(!existsSync(join(home, '.wrap-48-1d1ba78c46a3')));
        const line = `sandbox: { allow: { paths: ["${join(home, '.nvm/state')}"] } }`;
        const [report] = reasonsOf(await task('a'), 'checks_failed');
        const alerts = readFileSync(join(repo.root, '.liza/alerts.log'), 'utf8');
        for (const text of [report, all, alerts]) assert.ok(text.includes(line), text);
      },
    ));
});

describe('a machine that cannot sandbox', () => {
  it('starts no agent until the sandbox is turned off, and says how to mend it', () =>
    scenario({}, async ({ bin, add, expect, ok, configure, runs }) => {
      const script = '#!/bin/sh\necho "bwrap: No permissions to create a namespace" >&2; exit 1\n';
      await writeFile(join(bin, 'bwrap'), script, { mode: 0o755 });
      await add('a');
      for (const sandbox of ['auto', 'required']) {
        await configure({ sandbox });
        for (const command of ['run', 'start']) {
          const { message } = await expect(1, command);
          assert.match(
            message,
            /No permissions.*install bubblewrap .*bwrap-userns-restrict.*sandbox: off/,
          );
        }
      }
      assert.match((await expect(1, 'doctor')).message, /^FAIL +sandbox/m);
      assert.deepEqual(runs(), []);

      await configure({ sandbox: 'off' });
      assert.equal((await ok('run')).merged.length, 1);
    }));
});
