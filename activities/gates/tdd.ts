import { isDeepStrictEqual } from 'node:util';
import type { Site } from '../../adapters/runs/step.js';
import { fullText } from '../../adapters/store/texts.js';
import { isBeyondUnitTests } from '../../adapters/toolchain/file-kinds.js';
import { isManifest } from '../../adapters/toolchain/manifests.js';
import { headline, listSome } from '../../domain/engine/text.js';
import { changesMoreThanChecks } from '../../domain/proof/check-settings.js';
import { outlineOf } from '../../domain/proof/outline.js';
import { graft, splitRust } from '../../domain/proof/rust-tests.js';
import { essenceOf, statementsOf } from '../../domain/proof/statements.js';
import type { Receipt } from '../../domain/review/receipt.js';
import { isUpkeep } from '../../domain/tasks/upkeep.js';
import { knowledgeOf } from '../checks/knowledge.js';
import { mayRunTests } from '../checks/selection.js';
import type { Gate, Judgement } from './gate.js';
import type { SourceFile, Submission } from './submission.js';
import {
  type ChangedFile,
  changedFiles,
  hasTests,
  isRunnable,
  isTestOrFixture,
  mayHoldInlineTests,
} from './survey.js';

// Comments that a compiler obeys.
const DIRECTIVE = /^[ \t]*(\/\/go:|\/\/ \+build|#!\/).*/gm;

const OWN_VERSION = /^([\w ]{0,30}\b_*version_*\b[\w :&]{0,20}= ?)["']v?\d+\.\d[\w.+-]*["']/gim;

function changesCode(file: ChangedFile): boolean {
  const { kind, language, before, after } = file;
  if (kind !== 'code') return false;
  if (!language) return changesMoreThanChecks(file.path, before, after);
  const essence = (text: string): string => {
    const whole = mayHoldInlineTests(file) ? splitRust(text).code : text;
    const code = whole.replace(OWN_VERSION, '$1""');
    return [essenceOf(statementsOf(code, language)), text.match(DIRECTIVE)].join();
  };
  return essence(before) !== essence(after);
}

const inlineTests = (source: string): string =>
  outlineOf(source, 'rust', true)
    .routines.map(({ name, body }) => `${name}{${body}}`)
    .join();

/** The submitted tests as they would lie on the base, and the files whose tests cannot. */
function submittedTests(files: ChangedFile[], commit: string) {
  const sources = new Map<string, SourceFile>();
  const stranded: string[] = [];
  for (const file of files) {
    const { path, status, before, after } = file;
    if (isTestOrFixture(file)) sources.set(path, { commit });
    if (!mayHoldInlineTests(file) || status === 'deleted') continue;
    const [old, now] = [splitRust(before), splitRust(after)];
    if (status === 'added' ? inlineTests(after) : inlineTests(old.code) !== inlineTests(now.code))
      stranded.push(path);
    if (status === 'modified' && old.tests !== now.tests)
      sources.set(path, { text: graft(before, after) });
  }
  return { sources, stranded };
}

const NO_TEST = 'The code changes, but no test does. Add a test that fails without it.';

const unproven = (note: string): Judgement => ({ findings: [], outcome: 'unproven', note });

const refusal = (detail: string, evidence?: Receipt): Judgement => ({
  findings: [{ subject: 'tests', detail, needs: 'waiver' }],
  evidence,
});

// A busy machine or a cold build must not pass for a test that hangs.
const PATIENCE = { times: 4, moreMs: 20_000 };

/** A new test may never end on the old code, so each check gets a limit from its time on the change. */
async function impatientSite({ site, commit }: Submission): Promise<Site> {
  const { settings } = site;
  const tree = await site.git.treeOf(commit);
  const checks = settings.checks.map(async (check) => {
    const { green } = await knowledgeOf(site, tree, check);
    if (!green) return check;
    const took = Date.parse(green.ended) - Date.parse(green.started);
    const usual = check.timeoutMs ?? settings.config.timeouts.checkMs;
    return { ...check, timeoutMs: Math.min(usual, PATIENCE.times * took + PATIENCE.moreMs) };
  });
  return { ...site, settings: { ...settings, checks: await Promise.all(checks) } };
}

/** Those files alone, if they then fail on the old code and pass on the new. In doubt, all the tests. */
async function runSubmittedTests(
  submission: Submission,
  mix: string,
  changed: ChangedFile[],
): ReturnType<Submission['check']> {
  const files = changed.filter((file) => isRunnable(file, file.after)).map(({ path }) => path);
  const site = await impatientSite(submission);
  const some = await submission.check(mix, { purpose: 'probe', files }, site);
  if (!some.isPartial) return some;
  const control =
    some.outcome === 'red' &&
    (await submission.check(submission.commit, { purpose: 'probe', files }));
  return control && control.outcome === 'green'
    ? some
    : submission.check(mix, { purpose: 'probe' }, site);
}

const knownFailuresIn = ({ receipts }: { receipts: Receipt[] }): number =>
  receipts.reduce((sum, { knownFailures = 0 }) => sum + knownFailures, 0);

async function prove(submission: Submission, files: ChangedFile[]): Promise<Judgement> {
  const { site, baseSite, base, commit } = submission;
  const { sources, stranded } = submittedTests(files, commit);
  let failure = refusal(NO_TEST);
  if (sources.size) {
    // A missing dependency must not be why the tests fail, unless the manifest is the change.
    const hasOtherCode = files.some((file) => !isManifest(file.path) && changesCode(file));
    for (const { path, kind } of files)
      if (kind === 'runner' || (hasOtherCode && isManifest(path))) sources.set(path, { commit });
    const result = await runSubmittedTests(submission, await submission.mix(base, sources), files);
    const evidence = result.receipts.at(-1);
    if (result.outcome === 'red' && result.check) {
      const note = 'The submitted tests fail on the code as it was, and pass on the submission.';
      return { findings: [], note, evidence };
    }
    if (result.outcome === 'red') {
      const why = headline(result.report, 200);
      const detail = `The submitted tests could not be run on the code as it was. ${why}`;
      // A new package may not install without its code.
      if (!isDeepStrictEqual(site.settings.setup, baseSite.settings.setup)) return unproven(detail);
      failure = refusal(detail);
    } else if (!evidence) {
      return unproven('No check applies to the changed files.');
    } else {
      failure = refusal(
        'The submitted tests pass on the code as it was, so they do not show the change. ' +
          'Add a test that fails without it, where the checks run it.',
        evidence,
      );
    }
  }

  // A base with no tests can be red for that reason alone.
  const before =
    (await hasTests(submission, base)) && (await submission.check(base, { purpose: 'base' }));
  const mendsKnown = async (): Promise<boolean> => {
    const known = before ? knownFailuresIn(await submission.check(base, { purpose: 'probe' })) : 0;
    return (
      known > 0 && known > knownFailuresIn(await submission.check(commit, { purpose: 'probe' }))
    );
  };
  if (before && (before.outcome === 'red' || (await mendsKnown()))) {
    const note = 'The checks fail on the base, and pass on the submission.';
    return { findings: [], note, evidence: before.receipts.at(-1) };
  }
  if (!stranded.length) return failure;
  return unproven(
    `Could not prove that the tests in ${listSome(stranded)} fail without the change: ` +
      'they are inside a new or nested module, and cannot be run apart from it.',
  );
}

/** Why the gate has nothing to prove, if so. */
export async function exemption(
  submission: Submission,
  { ignoresSwitch = false } = {},
): Promise<Judgement | undefined> {
  const { site, task, base, commit, switches } = submission;
  const { checks, config } = site.settings;
  const isAsked = task.type === 'coding' || config.gates.pairs[task.pair.name]?.tdd === 'required';
  if ((switches.tdd === 'off' && !ignoresSwitch) || !isAsked)
    return { findings: [], outcome: 'exempt' };
  const files = await changedFiles(submission);
  const code = files.filter(changesCode);
  if (!code.length) {
    const note =
      'Only documentation, comments, the version number, tests or their settings change.';
    return { findings: [], outcome: 'exempt', note };
  }
  if (code.every(({ path }) => isBeyondUnitTests(path)) && !files.some(isTestOrFixture))
    return unproven(
      `No unit test could show a change to ${listSome(code.map(({ path }) => path))}.`,
    );
  if (switches.tdd !== 'required' && isUpkeep(fullText(site.project, task.description)))
    return unproven('The task asks for no new behaviour. Check that the change brings none.');
  if (!checks.some((check) => mayRunTests(check, config)))
    return unproven('The project has no checks to run tests with.');
  const applies =
    switches.tdd === 'required' ||
    (await hasTests(submission, commit)) ||
    (await hasTests(submission, base));
  return applies ? undefined : unproven('The project has no test files.');
}

/** Red, then green: the submitted tests must fail on the code as it was. */
export const tddGate: Gate = {
  name: 'tdd',
  runsPrograms: true,
  judge: async (submission) =>
    (await exemption(submission)) ?? prove(submission, await changedFiles(submission)),
  async foresee(submission) {
    const { baseSite, task, base, commit } = submission;
    if (task.fixesBase || (await exemption(submission))) return [];
    const { sources, stranded } = submittedTests(await changedFiles(submission), commit);
    if (sources.size || stranded.length) return [];
    // A test that is red on the base may be the one that shows the change.
    const tree = await baseSite.git.treeOf(base);
    for (const check of baseSite.settings.checks) {
      const { green, reds, known } = await knowledgeOf(baseSite, tree, check);
      if (mayRunTests(check, baseSite.settings.config) && (known?.length || (reds && !green)))
        return [];
    }
    return refusal(NO_TEST).findings;
  },
};
