import assert from 'node:assert/strict';
import { tellStory } from './story.js';

const EVENT_LIMIT_BYTES = 20_000;

describe('histories', () => {
  it('hold references to long text, and continue as new under load with nothing lost', () =>
    tellStory(async (world, runs) => {
      const events = runs.flatMap(({ history }) => history.events);
      const sizes = events.map((event) => event.constructor.encode(event).finish().length);
      assert.ok(
        Math.max(...sizes) < EVENT_LIMIT_BYTES,
        `An event has ${Math.max(...sizes)} bytes.`,
      );
      const rework = world.runs('doer').findLast(({ task }) => task === 'rejected');
      assert.match(rework.prompt, /(A long reason\.\n){3999}A long reason\.The end\./);

      const continued = runs.filter(
        ({ history }) => history.events.at(-1).workflowExecutionContinuedAsNewEventAttributes,
      );
      assert.deepEqual(
        new Set(continued.map(({ type }) => type)),
        new Set(['projectWorkflow', 'mergeQueueWorkflow', 'taskWorkflow']),
      );
      for (const id of ['left', 'right', 'rejected', 'red', 'stopped']) {
        assert.equal(await world.merges(id), 1);
      }

      assert.doesNotMatch(world.file('.liza/alerts.log'), /FORGED(?!.*"padding")/);

      const knocks = (event) =>
        event.workflowExecutionSignaledEventAttributes?.signalName === 'knock';
      for (const id of new Set(runs.map(({ workflowId }) => workflowId))) {
        const own = runs.filter(({ workflowId }) => workflowId === id);
        let unanswered = 0;
        for (const event of own.flatMap(({ history }) => history.events)) {
          if (knocks(event)) unanswered += 1;
          if (event.workflowExecutionUpdateAcceptedEventAttributes) unanswered -= 1;
          assert.ok(unanswered >= 0, `an update to ${id} came without a knock`);
        }
      }
    }));
});
