import assert from 'node:assert/strict';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { closedBy } from '#dist/activities/agents/outcome.js';
import { fullText } from '#dist/adapters/store/texts.js';

describe("a blocked run's outcome", () => {
  it('holds ten questions, and keeps the rest in its stored reason', async () => {
    const root = await mkdtemp(join(tmpdir(), 'liza-'));
    const project = { root, store: root, home: root };
    const asked = Array.from({ length: 5000 }, (_, at) => `Question ${at + 1}?`);
    try {
      const closing = { command: 'mark-blocked', reason: 'Unclear', questions: asked };
      const outcome = await closedBy(project, closing);
      assert.deepEqual(outcome.questions, asked.slice(0, 10));
      assert.deepEqual(fullText(project, outcome.reason).split('\n'), [
        'Unclear',
        ...asked.slice(10),
      ]);
      assert.ok(JSON.stringify(outcome).length < 2000);
    } finally {
      await rm(root, { recursive: true });
    }
  });
});
