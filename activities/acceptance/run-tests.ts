import { declaredBy } from '../../adapters/runs/declared.js';
import type { Step } from '../../adapters/runs/step.js';
import { fullText, keepUnseen, redacted, storeText } from '../../adapters/store/texts.js';
import type { Acceptance } from '../../domain/engine/task/acceptance.js';
import type { StepEvent } from '../../domain/engine/task/events.js';
import { count, headline, listSome } from '../../domain/engine/text.js';
import { paragraphs } from '../../domain/prompt-text.js';
import {
  apartFrom,
  lacksInterface,
  messageOf,
  type TestFiles,
} from '../../domain/review/acceptance-tests.js';
import type { ReviewItem } from '../../domain/review/gates.js';
import type { Receipt } from '../../domain/review/receipt.js';
import { failureExcerpt } from '../../domain/runners/excerpt.js';
import type { FailedTest } from '../../domain/runners/reports.js';
import { type TrialGround, trialGround } from '../checks/trials.js';
import { Stopped, Submission } from '../gates/submission.js';
import { definesTests } from '../gates/survey.js';
import { addTests, killSurvivor } from './add-tests.js';
import { hideFromDoers } from './private-places.js';

type Accepted = StepEvent & { type: 'accepted' };

const ALL = 'the acceptance tests as a whole';
const MOST_NAMED = 10;
const MOST_EVER_NAMED = 40;
const OUTPUT_LENGTH = 2500;

/** Without a `ground`, set-up failed. */
async function runOn(
  submission: Submission,
  commit: string,
  files: TestFiles,
): Promise<{ ground?: TrialGround; failures: FailedTest[]; isPartial?: boolean }> {
  const isBase = commit === submission.base;
  const site =
    isBase && submission.baseSite.settings.checks.length ? submission.baseSite : submission.site;
  const name = isBase ? 'on-base' : 'on-change';
  const ground = await trialGround(site, {
    commit,
    use: `acceptance-${name}`,
    changed: submission.changes.map(({ path }) => path),
  });
  if ('outcome' in ground && ground.outcome === 'stopped') throw new Stopped();
  if ('outcome' in ground) return { failures: [{ name: ALL, message: ground.report }] };

  const tests = Object.keys(files).filter((path) => definesTests(files[path] ?? ''));
  const trial = {
    name,
    files: new Map(Object.entries(files)),
    tests: tests.length ? tests : undefined,
    isReported: true,
  };
  const result = await ground.run(trial);
  if (result.outcome === 'stopped') throw new Stopped();
  const { failed = [] } = result.results ?? {};
  // Go reports a test as failed beside each of its subtests that did.
  const named = failed
    .filter((one) => !failed.some((other) => other.name.startsWith(`${one.name}/`)))
    .map((test) => ({ name: headline(test.name, 200), message: messageOf(test) }));
  const whole = { name: ALL, message: failureExcerpt(result.output, OUTPUT_LENGTH) };
  return {
    ground,
    isPartial: result.isPartial,
    failures: result.outcome === 'passed' ? [] : named.length ? named : [whole],
  };
}

class AcceptanceRun {
  private readonly started = new Date().toISOString();

  constructor(
    private readonly step: Step,
    private readonly submission: Submission,
    private acceptance: Acceptance,
  ) {}

  private async ending(
    outcome: Receipt['outcome'],
    note: string,
    rest: Partial<Accepted> = {},
  ): Promise<Accepted> {
    const { task, git } = this.step;
    const { commit = this.submission.commit, receipts = task.receipts } = rest;
    const times = { started: this.started, ended: new Date().toISOString() };
    const own: Receipt = {
      gate: 'acceptance',
      name: 'acceptance',
      outcome,
      note,
      commit,
      tree: await git.treeOf(commit),
      ...times,
    };
    return {
      type: 'accepted',
      acceptance: this.acceptance,
      items: task.items,
      ...rest,
      commit,
      receipts: [...receipts, own],
    };
  }

  private unfit(lack: string): Promise<Accepted> {
    this.acceptance = { ...this.acceptance, tests: undefined, lack };
    return this.ending('unproven', lack);
  }

  async judge(): Promise<Accepted> {
    const { step, submission } = this;
    const { project, task } = step;
    const { tests, lack = '', isProven, isEarly, failed: earlier = [] } = this.acceptance;
    if (!tests) return this.ending('unproven', headline(lack, 400));

    const written = JSON.parse(fullText(project, tests)) as TestFiles;
    const files = isProven
      ? written
      : apartFrom(written, await submission.files(submission.commit));
    if (!isProven && !(await runOn(submission, submission.base, files)).failures.length)
      return this.unfit("The tester's tests pass on the code as it was, so they show nothing.");
    const kept = await keepUnseen(project, JSON.stringify(files));
    this.acceptance = { ...this.acceptance, tests: kept, isProven: true };

    const { ground, failures, isPartial } = await runOn(submission, submission.commit, files);
    if (isEarly && !isProven && ground && failures.some((one) => lacksInterface(one, files)))
      return { type: 'accepted', commit: submission.commit, receipts: task.receipts };
    const hasKnownFailures = task.receipts.some(({ knownFailures }) => knownFailures);
    if (
      failures.length &&
      hasKnownFailures &&
      (!isPartial || Object.keys(files).some((path) => path.endsWith('.go')))
    ) {
      const own = failures.filter(({ name }) => name.includes('TestAcceptance'));
      if (!own.length)
        return this.ending(
          'unproven',
          "The tester's tests cannot be told from those that the base fails.",
        );
      return this.afterFailures(own);
    }
    if (failures.length) return this.afterFailures(failures);

    const note = `Tests written blind fail on the base, and pass on the submission: ${listSome(Object.keys(files))}. Liza keeps them outside the checkout.`;
    const addsSomething =
      earlier.length > 0 || (ground && (await killSurvivor(step, { submission, ground, files })));
    const added = addsSomething ? await addTests(step, submission, files) : undefined;
    if (!added) return this.ending('passed', note);
    const receipts = [...task.receipts.filter(({ gate }) => gate !== 'checks'), ...added.receipts];
    return this.ending(
      'passed',
      `${note} They found what the doer's tests did not, so Liza added them to the change.`,
      { ...added, receipts },
    );
  }

  private async afterFailures(failures: FailedTest[]): Promise<Accepted> {
    const { project, task } = this.step;
    const known = this.acceptance.failed ?? [];
    const names = await Promise.all(failures.map(({ name }) => redacted(project, name)));
    const failed = [...new Set([...known, ...names.slice(0, MOST_EVER_NAMED)])];
    // Whoever wrote a test is not the one to settle it.
    this.acceptance = { ...this.acceptance, failed, conversation: undefined };

    const declared = declaredBy(project, task);
    const all = failures.slice(0, MOST_EVER_NAMED).map(({ message }, at) => {
      const subject = `T${failed.indexOf(names[at] ?? '') + 1}`;
      return {
        subject,
        detail: `${names[at]}\n${message}`.trim(),
        reason: declared.findLast((one) => one.subject === subject)?.reason,
      };
    });
    const standing = all.filter(({ reason }) => reason === undefined);
    if (standing.length) {
      const shown = standing.map(
        ({ subject, detail }, at) =>
          `${subject}, ${at < MOST_NAMED ? detail : headline(detail, 200)}`,
      );
      const report = await storeText(project, paragraphs(shown));
      return this.ending('failed', `${count(standing.length, 'test')} written blind failed.`, {
        report,
      });
    }

    const before = task.items
      ? (JSON.parse(fullText(project, task.items.json)) as ReviewItem[])
      : [];
    const contested = all.map(({ reason = '', ...item }, at): ReviewItem => ({
      ...item,
      reason,
      gate: 'acceptance',
      number: before.length + at + 1,
    }));
    const items = {
      json: await storeText(project, JSON.stringify([...before, ...contested])),
      count: before.length + contested.length,
    };
    return this.ending(
      'unproven',
      `The doer contests ${listSome(all.map(({ subject }) => subject))}. No other test fails.`,
      { items },
    );
  }
}

/** Runs the tester's tests on the submission, and the first time on its base too. */
export async function runAcceptance(step: Step): Promise<StepEvent> {
  const { task } = step;
  const { reviewCommit, baseCommit, acceptance } = task;
  if (!reviewCommit || !baseCommit || !acceptance)
    throw new Error(`Task ${task.id} has no tests to run.`);
  await hideFromDoers(step);
  const submission = await Submission.of(step, task, baseCommit, reviewCommit);
  return new AcceptanceRun(step, submission, acceptance).judge().catch((error: unknown) => {
    if (error instanceof Stopped) return { type: 'passed' };
    throw error;
  });
}
