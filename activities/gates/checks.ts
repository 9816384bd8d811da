import { lostChecks } from '../../adapters/project/checks-in-force.js';
import { fullText } from '../../adapters/store/texts.js';
import { validationError } from '../../domain/engine/errors.js';
import { listSome, previewForPerson } from '../../domain/engine/text.js';
import { flakesOnBase } from '../checks/flakes.js';
import type { Gate } from './gate.js';
import { Stopped } from './submission.js';

/** The project's own checks, on the submitted commit. */
export const checksGate: Gate = {
  name: 'checks',
  runsPrograms: true,
  async judge(submission) {
    const { site, baseSite, base, commit } = submission;
    const lost = await lostChecks(site, commit, base);
    if (lost.length) {
      const detail =
        `The change takes a check away: ${listSome(lost)}. Its script, target, tests or manifest ` +
        'is gone, can no longer fail, or now deploys, rewrites files or watches. Put it back. ' +
        'If the task needs it gone, use mark-blocked: only a person can do that, on the base branch.';
      return { receipts: [], findings: [{ subject: 'checks', detail, needs: 'fix' }] };
    }
    const result = await submission.check(commit, { purpose: 'submission' });
    const { receipts } = result;
    if (result.outcome === 'red') {
      // The doer saw nothing to change, so the cause may be outside the change.
      if (
        result.again &&
        (await submission.check(base, { purpose: 'base', only: result.check })).outcome === 'green'
      ) {
        const now = await submission.check(base, { purpose: 'base', only: result.check, rerun: 1 });
        if (now.outcome === 'red') {
          const cause =
            'A check that passed on the base now fails there too, so no task is to blame.';
          throw validationError(`${cause} Mend that first. ${previewForPerson(now.report)}`);
        }
      }
      const detail = fullText(site.project, result.report);
      return { receipts, findings: [{ subject: result.check ?? 'set-up', detail, needs: 'fix' }] };
    }

    const isExcused = !result.flaky.length || (await flakesOnBase(baseSite, base, result.flaky));
    if (isExcused === undefined) throw new Stopped();
    const detail =
      `The check ${listSome(result.flaky)} has both failed and passed on this very tree, and is ` +
      'steady on the base. The change may have added a race.';
    return { receipts, findings: isExcused ? [] : [{ subject: 'flaky', detail, needs: 'person' }] };
  },
};
