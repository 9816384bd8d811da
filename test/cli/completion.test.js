import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { peekProject } from '#dist/adapters/project/project.js';
import { findRepository } from '#dist/adapters/project/repository.js';
import { writeJson } from '#dist/adapters/system/files.js';
import { complete } from '#dist/cli/features/completion/candidates.js';
import { eventually, LIZA, scenario } from '#support/scenario.js';

const withTasks = (story) =>
  scenario({ files: { 'tasks.yaml': '' } }, async (world) => {
    const { store } = await peekProject(await findRepository(world.repo.root));
    for (const file of ['open/sum.json', 'done/mean.json'])
      await writeJson(join(store, 'ledger', file), {});
    await story(world);
  });

const SHELLS = {
  bash: ['bash --norc', 'eval "$(liza completion bash)"'],
  zsh: ['zsh -f', 'autoload -U compinit; compinit -u; eval "$(liza completion zsh)"'],
  fish: ['fish --no-config', 'liza completion fish | source'],
};

const TYPED = {
  unb: 'unblock-task',
  'diff su': 'diff sum',
  'land --dr': 'land --dry-run',
  'usage --by mo': 'usage --by model',
  'usage --by=ro': 'usage --by=role',
  'land --only sum,m': 'land --only sum,mean',
  'add-tasks --tasks-file tas': 'add-tasks --tasks-file tasks.yaml',
  '-C ../repo get mea': '-C ../repo get mean',
};

describe('completion', () => {
  it('offers commands, flags, their values and task ids, and starts nothing', () =>
    withTasks(async ({ repo, home, lizaHome, liza }) => {
      const offers = async (line, folder = repo.root) =>
        (await complete(['-C', folder, ...line.split(' ')]))
          .replace(/\t.*/g, '')
          .trim()
          .split('\n')
          .join(' ');
      for (const [line, wanted] of [
        ['sta', 'start status'],
        ['help unb', 'unblock-task'],
        ['diff ', 'sum mean'],
        ['diff sum ', ''],
        ['reject --reason why m', 'mean'],
        ['reject --reason ', ''],
        ['get me', 'metrics mean'],
        ['run ', ''],
        ['land --d', '--directory --dry-run'],
        ['status --ch', ''],
        ['usage --by=m', '--by=model'],
        ['completion ', 'bash zsh fish'],
        ['import ', ':files'],
        ['nonsense ', ''],
      ])
        assert.equal(await offers(line), wanted, line);
      assert.equal(await offers('diff ', home), '');
      assert.equal((await liza('__complete', 'approve', 's')).all, 'sum');
      assert.ok(!existsSync(lizaHome));
    }));

  for (const [shell, [start, load]] of Object.entries(SHELLS)) {
    it(`[long] works at the Tab key in ${shell}`, function () {
      if (!existsSync(`/usr/bin/${shell}`) && !existsSync(`/bin/${shell}`)) this.skip();
      return withTasks(async ({ repo, env, bin, folder }) => {
        await symlink(LIZA, join(bin, 'liza'));
        await writeFile(join(folder, 'tmux.conf'), '');
        const tmux = (...args) =>
          execa('tmux', ['-S', join(folder, 'tmux'), '-f', join(folder, 'tmux.conf'), ...args], {
            cwd: repo.root,
            env,
            extendEnv: false,
          });
        const shows = async (text) => {
          let screen;
          await eventually(
            text,
            async () => (screen = (await tmux('capture-pane', '-p')).stdout).includes(text),
            20_000,
          ).catch(() => assert.fail(`No ${text} in:\n${screen}`));
        };
        await tmux('new-session', '-d', '-x', '200', '-y', '50', start);
        await tmux('send-keys', `${load}; echo load''ed`, 'Enter');
        await shows('loaded');
        for (const [typed, wanted] of Object.entries(TYPED)) {
          // The mark shows that the word was put in, and not just suggested.
          await tmux('send-keys', '-l', `\x15liza ${typed}\t`);
          await shows(`liza ${wanted}`);
          await tmux('send-keys', '-l', 'X');
          await shows(`liza ${wanted} X`);
        }
        await tmux('kill-server');
      });
    });
  }
});
