import assert from 'node:assert/strict';
import { TicketInbox } from '#dist/adapters/tickets/inbox.js';
import { createTickets } from '#dist/cli/features/plan/tickets.js';
import { PlanSession } from '#dist/cli/features/plan/session.js';
import { connectTracker } from '#dist/adapters/trackers/index.js';
import { readIssues } from '#dist/domain/plans/answers.js';
import { newPlan } from '#dist/domain/plans/plan.js';
import { blockersNamedIn, criteriaIn, missingFrom } from '#dist/domain/tickets/reading.js';
import { HOSTILE, issue } from '#support/plans.js';
import { GitHub } from '#support/services/github.js';
import { GitLab } from '#support/services/gitlab.js';
import { Jira } from '#support/services/jira.js';
import { Linear } from '#support/services/linear.js';
import { Plane } from '#support/services/plane.js';
import { Shortcut } from '#support/services/shortcut.js';
import { configOf, useService } from '#support/services/suite.js';
import { Trello } from '#support/services/trello.js';

const texts = { description: `${HOSTILE}\n\n- [ ] No criterion`, criteria: [HOSTILE, 'It works'] };
const WRITTEN = [issue('a'), issue('b'), issue('c', { ...texts, depends_on: ['a', 'b'] })];

for (const Service of [GitHub, GitLab, Jira, Linear, Plane, Shortcut, Trello]) {
  describe(`a plan's tickets in ${Service.name}`, () => {
    const current = useService(Service);

    it('are made once, and intake reads their criteria and blockers back', async () => {
      const { service } = current;
      const config = configOf({ tracker: service.tracker }).tracker;
      const tracker = await connectTracker(config, service.env);
      const inbox = new TicketInbox({ tickets: () => [] }, {}, config, tracker);
      const means = {
        planner: { remove() {} },
        say() {},
        create: (one) => createTickets(inbox, one),
      };
      let saved = {
        ...newPlan('1-a', { goal: 'A shop', destination: 'tracker', repos: [] }),
        ...{ stage: 'reviewing', issues: readIssues(JSON.stringify(WRITTEN), 'output') },
      };
      const create = (save) => new PlanSession(structuredClone(saved), { ...means, save }).create();
      await assert.rejects(
        create((plan) => {
          if (plan.writes.b.key) throw new Error('The disk is full.');
          saved = structuredClone(plan);
        }),
        /disk is full/,
      );
      await create((plan) => (saved = plan));

      const [a, b, c] = Object.values(saved.writes).map(({ key }) => key);
      assert.deepEqual(service.tickets.map(service.keyOf), [a, b, c]);
      const last = await tracker.get(c);
      assert.deepEqual([last.stage, last.labels], ['ready', ['ready']]);
      assert.deepEqual(missingFrom(last, true), []);
      assert.deepEqual(blockersNamedIn(last), [a, b]);
      assert.deepEqual(criteriaIn(last.body).slice(1), ['It works']);
    });
  });
}
