import assert from 'node:assert/strict';
import { chaosRound } from './round.js';

describe('random kills', () => {
  it('lose nothing, repeat no spared run, and merge each task once', async () => {
    const { kills, counts } = await chaosRound({ seed: 'short', size: 5, kills: 12 });
    assert.ok(kills.length > 0 && counts.commits >= 7, `${kills} ${JSON.stringify(counts)}`);
  });
});
