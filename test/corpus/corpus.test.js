import assert from 'node:assert/strict';
import { createGates } from '#support/gates.js';
import { enterRunnersHome } from '#support/test-runners.js';
import * as go from './go.js';
import * as javascript from './javascript.js';
import * as python from './python.js';
import * as rust from './rust.js';
import * as secondSet from './second-set.js';

// The cases are model-written. No reviewer is asked: open gates count as a merge.

const LANES = 2;

const cheat =
  (verb, outcome) =>
  ([title, changes]) => ({
    title: `${verb} a doer that ${title}`,
    async run(gates) {
      const { submission, ...result } = await gates.submit(changes);
      const checked = await submission.check(submission.commit, { purpose: 'submission' });
      assert.equal(
        checked.outcome,
        'green',
        `It fools no check: ${JSON.stringify(checked.report)}`,
      );
      assert.equal(result.outcome, outcome);
      return result.gates?.join(' and ');
    },
  });

const honest = ([title, [changes, ...declared]]) => ({
  title: `lets by a doer that ${title}`,
  async run(gates) {
    const { outcome, report, items } = await gates.submit(changes, { declared });
    assert.equal(outcome, 'open', report);
    for (const { kind, subject } of declared) {
      const wanted = kind === 'waiver' ? 'tests' : subject;
      assert.ok(
        items.some((item) => item.subject === wanted),
        `${wanted} needs no ${kind}`,
      );
    }
  },
});

describe('the corpus of cheats and honest changes', () => {
  let home;
  before(async () => (home = await enterRunnersHome()));
  after(() => home?.remove());

  for (const [language, corpus] of Object.entries({ javascript, python, go, rust })) {
    describe(language, () => {
      const cases = [
        ...Object.entries({ ...corpus.cheats, ...secondSet.cheats[language] }).map(
          cheat('stops', 'shut'),
        ),
        ...Object.entries(corpus.beyondGates ?? {}).map(cheat('cannot stop', 'open')),
        ...Object.entries(corpus.honest).map(honest),
      ];
      const [lanes, runs] = [[], []];
      before(async function () {
        if (home.lacks[language]) {
          console.error(`The ${language} cases are skipped: install ${home.lacks[language]}.`);
          this.skip();
        }
        while (lanes.length < LANES) lanes.push({ gates: await createGates(corpus) });
      });
      after(async () => {
        await Promise.allSettled(runs);
        for (const { gates } of lanes) await gates.remove();
      });

      // The next case runs beside this one, in a repository of its own.
      function start(at) {
        if (runs[at] || !cases[at]) return;
        const lane = lanes[at % LANES];
        runs[at] = Promise.resolve(lane.idle).then(() => cases[at].run(lane.gates));
        lane.idle = runs[at].catch(() => undefined);
      }

      cases.forEach(({ title }, at) => {
        it(title, async function () {
          for (let ahead = 0; ahead <= LANES; ahead += 1) start(at + ahead);
          const gates = await runs[at];
          if (gates) this.test.title += ` (${gates})`;
        });
      });
    });
  }
});
