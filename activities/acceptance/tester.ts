import { criteriaIn } from '../../adapters/store/criteria.js';
import type { Step } from '../../adapters/runs/step.js';
import { hasTester } from '../../adapters/runs/agent-choice.js';
import { keepUnseen, storeText } from '../../adapters/store/texts.js';
import { isTestFile } from '../../adapters/toolchain/file-kinds.js';
import type { RunOutcome } from '../../domain/engine/task/run.js';
import type { TestsRequest } from '../../domain/requests/agent-request.js';
import type { Declaration } from '../../domain/review/gates.js';
import type { Submission } from '../gates/submission.js';
import { changedFiles, isTestOrFixture, mayHoldInlineTests } from '../gates/survey.js';
import { exemption } from '../gates/tdd.js';

/** Whether the submission changes behaviour that a tester is to test, or has tested. */
export async function needsAcceptance(
  { task, settings }: Step,
  submission: Submission,
  declared: Declaration[],
): Promise<boolean> {
  if (submission.switches.acceptance === 'off' || task.type !== 'coding') return false;
  if (task.acceptance) return true;
  if (task.handIn || task.fixesBase || !hasTester(settings, task.pair)) return false;
  if (await exemption(submission, { ignoresSwitch: true })) return false;
  // The reviewer judges the claim that no test can show it.
  const isWaived = declared.some(({ kind, subject }) => kind === 'waiver' || subject === 'tdd');
  return (
    !isWaived ||
    (await changedFiles(submission)).some(
      (file) => isTestOrFixture(file) || mayHoldInlineTests(file),
    )
  );
}

export async function testsWritten(step: Step, request: TestsRequest): Promise<RunOutcome> {
  const { project, task, settings } = step;
  const files = Object.entries(request.files).filter(([path]) => isTestFile(path, settings.config));
  if (!files.length) {
    const why = request.none ?? "None of its files is a test by the project's names.";
    return { type: 'tested', lack: await storeText(project, `The tester wrote no test. ${why}`) };
  }
  const json = JSON.stringify(Object.fromEntries(files));
  const texts = [...request.criteria, ...criteriaIn(project, task).map(({ text }) => text)];
  const criteria = texts.map((text, at) => {
    const tests = request.shows.filter(({ criterion }) => criterion === at + 1);
    return { text, test: tests.map(({ evidence }) => evidence).join(', ') || undefined };
  });
  return {
    type: 'tested',
    tests: await keepUnseen(project, json),
    criteria: await storeText(project, JSON.stringify(criteria)),
  };
}
