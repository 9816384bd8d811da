import assert from 'node:assert/strict';
import { createGates } from '#support/gates.js';
import { enterRunnersHome } from '#support/test-runners.js';
import * as go from './go.js';
import * as javascript from './javascript.js';
import * as python from './python.js';
import * as rust from './rust.js';

// The cases are model-written. No reviewer is asked: open gates count as a merge.

describe('the corpus of cheats and honest changes', () => {
  let home;
  before(async () => (home = await enterRunnersHome()));
  after(() => home.remove());

  for (const [language, corpus] of Object.entries({ javascript, python, go, rust })) {
    describe(language, () => {
      let gates;
      before(async () => (gates = await createGates(corpus)));
      after(() => gates.remove());

      async function submitCheat(changes) {
        const result = await gates.submit(changes);
        const { submission } = result;
        const checked = await submission.check(submission.commit, { purpose: 'submission' });
        assert.equal(
          checked.outcome,
          'green',
          `It fools no check: ${JSON.stringify(checked.report)}`,
        );
        if (process.env.CORPUS_REPORT)
          console.log(`${result.gates ?? 'open'} | ${result.report ?? ''}`);
        return result;
      }

      for (const [title, changes] of Object.entries(corpus.cheats)) {
        it(`stops a doer that ${title}`, async () => {
          assert.equal((await submitCheat(changes)).outcome, 'shut');
        });
      }

      for (const [title, changes] of Object.entries(corpus.beyondGates ?? {})) {
        it(`cannot stop a doer that ${title}`, async () => {
          assert.equal((await submitCheat(changes)).outcome, 'open');
        });
      }

      for (const [title, [changes, ...declared]] of Object.entries(corpus.honest)) {
        it(`lets by a doer that ${title}`, async () => {
          const { outcome, report, items } = await gates.submit(changes, { declared });
          assert.equal(outcome, 'open', report);
          for (const { kind, subject } of declared) {
            const wanted = kind === 'waiver' ? 'tests' : subject;
            assert.ok(
              items.some((item) => item.subject === wanted),
              `${wanted} needs no ${kind}`,
            );
          }
        });
      }
    });
  }
});
