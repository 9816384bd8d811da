import { posix } from 'node:path';
import { fullText } from '../../adapters/store/texts.js';
import { holdsCheckSettings, withEarlierSettings } from '../../domain/proof/check-settings.js';
import { graft, splitRust } from '../../domain/proof/rust-tests.js';
import { isOnlyCoverage, passCounts } from '../../domain/proof/test-counts.js';
import type { Finding } from '../../domain/review/gates.js';
import type { Receipt } from '../../domain/review/receipt.js';
import { failureExcerpt } from '../../domain/runners/excerpt.js';
import { mayRunTests } from '../checks/selection.js';
import { testFilesAt } from '../checks/test-runs.js';
import type { Gate, Judgement } from './gate.js';
import type { SourceFile, Submission } from './submission.js';
import {
  changedFiles,
  definesTests,
  hasTests,
  isRunnable,
  isTestOrFixture,
  mayHoldInlineTests,
} from './survey.js';
import { inspectionOf } from './tampering.js';

const REPORT_LENGTH = 3000;

/** What must be put back for the submission to have the base's tests and check definitions. */
async function earlierFiles(submission: Submission): Promise<Map<string, SourceFile>> {
  const { notes, hasMoves } = await inspectionOf(submission);
  const sources = new Map<string, SourceFile>();
  for (const file of await changedFiles(submission)) {
    const { path, kind, status, before, after } = file;
    if (isTestOrFixture(file) || (kind === 'runner' && notes.has(file))) {
      sources.set(path, { commit: submission.base });
    } else if (holdsCheckSettings(path) && notes.has(file)) {
      const text = withEarlierSettings(path, before, after);
      sources.set(path, status === 'modified' ? { text } : { commit: submission.base });
    } else if (mayHoldInlineTests(file) && status !== 'deleted' && !hasMoves) {
      // Tests that moved with their private code would not compile where they were.
      if (splitRust(before).tests !== splitRust(after).tests)
        sources.set(path, { text: graft(after, before) });
    }
  }
  return sources;
}

/**
 * The earlier test files that the change could have silenced: those that it edits, and those that
 * name a file which it changes, since a new test can stand in for that file. Undefined for all.
 */
async function testsAtStake(
  submission: Submission,
  sources: Map<string, SourceFile>,
): Promise<string[] | undefined> {
  const { site, base } = submission;
  const changed = await changedFiles(submission);
  const putBack = changed.filter(({ path }) => sources.has(path));
  if (!putBack.every((file) => isRunnable(file, file.before || file.after))) return undefined;
  const stems = changed
    .filter(({ kind, status }) => status !== 'added' && kind !== 'docs')
    .map(({ path }) => posix.parse(path.replace(/\/(index|__init__|mod)\.\w+$/, '')).name);
  const all = await testFilesAt(site, base);
  const search = ['grep', '-lzwF', ...stems.flatMap((stem) => ['-e', stem]), base];
  const naming = stems.length
    ? (await site.git.attempt(search)).stdout.split('\0').map((hit) => hit.slice(base.length + 1))
    : [];
  const folders = changed
    .filter(({ path }) => path.endsWith('.go'))
    .map(({ path }) => posix.dirname(path));
  const files = all.filter((path) => sources.has(path));
  for (const path of all.filter((one) => !sources.has(one))) {
    const isNear =
      naming.includes(path) || (path.endsWith('.go') && folders.includes(posix.dirname(path)));
    if (isNear && definesTests((await submission.read(base, path)) ?? '')) files.push(path);
  }
  // A module that no test names is reached by way of another.
  return files.length || !stems.length ? files : undefined;
}

async function runEarlierTests(submission: Submission): Promise<Judgement> {
  const { site, base, commit, changes } = submission;
  const sources = await earlierFiles(submission);
  if (!sources.size) return { findings: [], outcome: 'exempt' };
  const { notes } = await inspectionOf(submission);
  const mix = await submission.mix(commit, sources);
  // A check that the change adds would find its tests gone.
  const { checks } = submission.baseSite.settings;
  const mixSite = { ...site, settings: { ...site.settings, checks } };
  const files = await testsAtStake(submission, sources);
  if (files?.length === 0) return { findings: [], outcome: 'exempt' };
  let result = await submission.check(mix, { purpose: 'probe', files }, mixSite);
  if (result.outcome === 'red' && result.isPartial)
    result = await submission.check(mix, { purpose: 'probe' }, mixSite);
  const existing = changes.filter(({ path, status }) => sources.has(path) && status !== 'added');
  // With no edit to explain the failure, it may be a flake.
  if (result.outcome === 'red' && !notes.size && site.settings.config.merge.reruns)
    result = await submission.check(mix, { purpose: 'probe', rerun: 1 }, mixSite);
  const evidence = result.receipts.at(-1);
  if (result.outcome === 'green')
    return { findings: [], evidence, note: "The base's tests pass on the new code." };

  const unproven = (note: string): Judgement => ({
    findings: [],
    outcome: 'unproven',
    note,
    evidence,
  });
  const report = fullText(site.project, result.report);
  if (!notes.size && isOnlyCoverage(report))
    return unproven("The base's tests alone miss the coverage threshold on the new code.");
  if ((await submission.check(base, { purpose: 'probe' })).outcome === 'red')
    return unproven("The base's tests fail on the base too.");
  const [heading, ...rest] = report.split('\n');
  const where = /^\(all of it is in .*\)$/.test(rest.at(-1) ?? '') ? rest.pop() : '';
  const shown = [heading, failureExcerpt(rest.join('\n'), REPORT_LENGTH), where].join('\n').trim();
  const noted = [...notes.keys()].filter(({ path }) => sources.has(path));
  const finding: Finding = {
    subject: 'earlier-tests',
    detail: `The tests and check definitions of the base fail on the new code. ${shown}`,
    needs: 'declaration',
    coveredBy: [...new Set([...existing, ...noted].map(({ path }) => path))],
  };
  return { findings: [finding], evidence };
}

/** Fewer tests pass than on the base, and no edit to a test or a check accounts for it. */
async function unexplainedDrops(submission: Submission): Promise<Finding[]> {
  const { site, base, commit } = submission;
  const { notes } = await inspectionOf(submission);
  if ([...notes.keys()].some(({ kind }) => kind !== 'guardrail' && kind !== 'checker')) return [];
  const before = await submission.check(base, { purpose: 'probe' });
  const after = await submission.check(commit, { purpose: 'probe' });
  const outputOf = (receipt: Receipt): string => fullText(site.project, receipt.output ?? '');
  return before.receipts.flatMap((old) => {
    const now = after.receipts.find(({ name }) => name === old.name);
    const counts = now && old.outcome === 'passed' && passCounts(outputOf(old), outputOf(now));
    if (!counts || counts[1] >= counts[0]) return [];
    const detail = `The check "${old.name}" reports ${counts[1]} passing, against ${counts[0]} on the base, though no test was removed or skipped.`;
    return { subject: 'test-count', detail, needs: 'declaration' as const };
  });
}

/** What passed before must still pass, and still run, however the tests were edited. */
export const earlierTestsGate: Gate = {
  name: 'earlier-tests',
  runsPrograms: true,
  async judge(submission) {
    const { baseSite, base, switches } = submission;
    const { checks, config } = baseSite.settings;
    const applies =
      switches.tampering !== 'off' &&
      checks.some((check) => mayRunTests(check, config)) &&
      (await changedFiles(submission)).some(({ kind }) => kind !== 'docs') &&
      (await hasTests(submission, base));
    if (!applies) return { findings: [], outcome: 'exempt' };
    const judgement = await runEarlierTests(submission);
    return judgement.findings.length
      ? judgement
      : { ...judgement, findings: await unexplainedDrops(submission) };
  },
};
