import assert from 'node:assert/strict';
import { parseConfig } from '#src/domain/input/config/config.js';
import { settingIn, withSetting } from '#src/domain/input/config/edit.js';

const TEXT = '# Ours\nmax_agents: 2 # a laptop\nbudget:\n\n# The end\n';

describe('changing one setting', () => {
  it('keeps the comments, and makes the levels above a key', () => {
    assert.match(
      withSetting(TEXT, 'max_agents', '8'),
      /^# Ours\nmax_agents: 8 # a laptop\n[^]*# The end/,
    );
    for (const text of ['', '# Nothing yet\n', TEXT]) {
      const changed = withSetting(text, 'budget.task_usd', '2.50');
      assert.equal(parseConfig(changed, 'f').budget.taskUsd, 2.5);
      for (const comment of text.match(/#.*/g) ?? []) assert.ok(changed.includes(comment), changed);
    }
  });

  it("takes a list, upstream's name for a key, and any command as text", () => {
    const listed = withSetting('', 'agents.doer', '[claude, codex]');
    assert.deepEqual(settingIn(listed, 'agents.doer'), ['claude', 'codex']);
    for (const run of ['[ -f a ] && make # all', 'echo a: b', '*x', '{ make; } > log']) {
      const changed = withSetting(TEXT, 'config.post_worktree_cmd', run);
      assert.deepEqual(parseConfig(changed, 'f').setup, [{ run }]);
    }
  });

  it('refuses a bad value or key, and tells a misspelt key from an unset one', () => {
    assert.throws(() => withSetting(TEXT, 'max_agents', 'many'), /: max_agents .*whole number/);
    assert.throws(() => withSetting(TEXT, 'max_agent', '1'), /Did you mean "max_agents"/);
    assert.throws(() => settingIn(TEXT, 'budget.task'), /not a known key/);
    assert.deepEqual([settingIn(TEXT, 'max_agents'), settingIn(TEXT, 'sandbox')], [2, null]);
  });
});
