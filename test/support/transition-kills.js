import assert from 'node:assert/strict';

/** For a scenario whose worker is to die at each stage of making a transition's tasks. */
export const KILLS = {
  NODE_OPTIONS: `--import=${new URL('fixtures/die-in-transition.js', import.meta.url)}`,
};

export function assertKilledThrice({ isMarked }) {
  for (const stage of ['planned', 'half-added', 'added'])
    assert.ok(isMarked(`died-${stage}`), stage);
}
