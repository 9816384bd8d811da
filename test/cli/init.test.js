import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { scenario } from '#support/scenario.js';

const files = { 'package.json': '{"scripts":{"test":"node test.js"}}' };
const configOf = ({ root }) => parse(readFileSync(join(root, '.liza/config.yaml'), 'utf8'));

describe('liza init', () => {
  it('writes what it detects and what its flags say, once, and starts nothing', () =>
    scenario({ config: null, files, branch: 'integration' }, async ({ ok, repo, processes }) => {
      const flags = ['--branch', 'liza', '--default-cli', 'codex', '--copy-worktree-env-files'];
      const more = ['--default-doer-cli', 'claude/opus', '--post-worktree-cmd', 'echo "a: #b"'];
      const { written } = await ok('init', ...flags, ...more);
      assert.deepEqual(written, ['.liza/config.yaml', '.liza/pipeline.yaml']);
      const expected = {
        version: 1,
        integration_branch: 'liza',
        agents: { doer: 'claude/opus', reviewer: 'codex' },
        max_agents: 4,
        post_worktree_cmd: ['echo "a: #b"'],
        copy_worktree_env_files: true,
      };
      assert.deepEqual(configOf(repo), expected);
      assert.match(readFileSync(join(repo.root, written[0]), 'utf8'), /^# +run: npm test$/m);

      assert.deepEqual(await ok('init', '--branch', 'other'), { written: [], kept: written });
      assert.deepEqual(configOf(repo), expected);
      assert.deepEqual(await processes(), []);
    }));

  it('writes nothing when a flag is wrong', () =>
    scenario({ config: null, files: { ...files, 'specs/idea.md': '# Idea' } }, async (world) => {
      const { expect, repo } = world;
      await repo.write({ 'new idea.md': '# Idea' });
      for (const [status, args, message] of [
        [2, ['--branch', 'a b'], /^integration_branch is "a b"/],
        [1, ['--default-cli', 'cluade'], /Did you mean "claude"/],
        [1, ['--config', 'gone.yaml'], /no file \S+\/repo\/gone\.yaml/],
        [1, ['--config', 'package.json'], /^package\.json:1/],
        [1, ['Goal', '--spec', 'vision.md'], /^vision\.md is not a committed file/],
        [1, ['Goal', '--spec', 'new idea.md'], /Commit it there: git add 'new idea\.md' && /],
        [1, ['Goal', '--spec', 'Idea.md'], /did you mean --spec specs\/idea\.md\?$/],
        [2, ['--spec', 'vision.md'], /go with a goal/],
      ]) {
        assert.match((await expect(status, 'init', ...args)).message, message);
        assert.ok(!existsSync(join(repo.root, '.liza')));
      }
    }));
});
