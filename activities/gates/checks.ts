import { lostChecks } from '../../adapters/project/checks-in-force.js';
import { areKnownFlakes } from '../../adapters/project/known-flakes.js';
import { fullText } from '../../adapters/store/texts.js';
import { validationError } from '../../domain/engine/errors.js';
import { listSome, previewForPerson } from '../../domain/engine/text.js';
import { flakesOnBase } from '../checks/flakes.js';
import { mayRunTests } from '../checks/selection.js';
import type { Gate } from './gate.js';
import { Stopped, Submission } from './submission.js';

type Checked = Awaited<ReturnType<Submission['check']>>;
type Red = Extract<Checked, { outcome: 'red' }>;

const RERUNS_OF_A_FLAKE = 2;

/** A red test runs again by itself, which is cheaper than a doer. If it passes so, the whole check must too. */
async function checkWithReruns(submission: Submission): Promise<Checked> {
  const { site, commit } = submission;
  const { checks, config } = site.settings;
  let result = await submission.check(commit, { purpose: 'submission' });
  for (let rerun = 1; result.outcome === 'red'; rerun += 1) {
    const { check: only, suspects: files = [] }: Red = result;
    const check = checks.find(({ name }) => name === only);
    const isFlake = await areKnownFlakes(site.project, files);
    const hasEnded = result.receipts.at(-1)?.exitCode !== undefined;
    if (
      !check ||
      !mayRunTests(check, config) ||
      !hasEnded ||
      rerun > config.merge.reruns + (isFlake ? RERUNS_OF_A_FLAKE : 0)
    )
      break;
    const alone =
      files.length && !isFlake
        ? await submission.check(commit, { purpose: 'submission', only, files, rerun })
        : undefined;
    if (alone?.outcome === 'red') continue;
    result = await submission.check(commit, { purpose: 'submission', round: rerun });
  }
  return result;
}

/** A service may be down, or a date have passed. No doer is paid to mend that. */
async function assertBaseHolds(
  submission: Submission,
  { check: only, suspects = [], again }: Red,
): Promise<void> {
  const { base, baseSite, changes } = submission;
  const files = suspects.filter((file) => !changes.some(({ path }) => path === file));
  const isOwnTest = suspects.length > 0 && !files.length;
  const isOfBase = baseSite.settings.checks.some(({ name }) => name === only);
  if (isOwnTest || (!isOfBase && !again)) return;
  if ((await submission.check(base, { purpose: 'base', only })).outcome === 'red') return;
  if (
    (await submission.check(base, { purpose: 'base', only, files, rerun: 1 })).outcome === 'green'
  )
    return;
  const now = await submission.check(base, { purpose: 'base', only, rerun: 2 });
  if (now.outcome === 'green') return;
  const cause = 'A check that passed on the base now fails there too, so no task is to blame.';
  throw validationError(`${cause} Mend that first. ${previewForPerson(now.report)}`);
}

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
    const result = await checkWithReruns(submission);
    const { receipts } = result;
    if (result.outcome === 'red') {
      await assertBaseHolds(submission, result);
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
