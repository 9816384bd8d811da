import { join } from 'node:path';
import { fullText, storeText } from '../../adapters/store/texts.js';
import { readJson, writeJson } from '../../adapters/system/files.js';
import { count, listSome } from '../../domain/engine/text.js';
import { criteriaOf } from '../../domain/review/criteria.js';
import type { Finding } from '../../domain/review/gates.js';
import { examplesIn, untestedExamples } from '../../domain/strength/examples.js';
import { fittedIn, literalsIn } from '../../domain/strength/fitted.js';
import { ignoredParameters } from '../../domain/strength/idle-code.js';
import { areLoose } from '../../domain/strength/loose-claims.js';
import { namesPromised, untestedErrors, speaksOfErrors } from '../../domain/strength/promises.js';
import type { Weakness } from '../../domain/strength/unreached.js';
import { trialGround } from '../checks/trials.js';
import type { Gate, Judgement } from './gate.js';
import { Stopped, type Submission } from './submission.js';
import { changedFiles, definesTests, isRunnable } from './survey.js';
import { exemption } from './tdd.js';
import { type Strength, TestTrials } from './test-trials.js';
import { newLines, readChange, type Reading } from './new-code.js';

const MOST_NAMED = 12;
const MOST_SURVIVORS = 3;

/** What reading alone finds. */
function plainFaults(submission: Submission, { code, tests }: Reading): Weakness[] {
  const examples = examplesIn(briefCriteria(submission));
  const task = briefTask(submission);
  return code.flatMap((one) => {
    const own = tests.filter(({ file }) => file.language === one.language);
    const tested = own.flatMap((test) => {
      const fresh = newLines(test);
      return literalsIn(test.after, one.language).filter((value) => fresh.includes(value));
    });
    return [...fittedIn(one, new Set(tested), examples), ...ignoredParameters(one, task)];
  });
}

/** A long text tells of much that it does not ask for. */
function briefCriteria({ site, task }: Submission): string[] {
  const [description = '', doneWhen = ''] = [task.description, task.doneWhen].map((text) =>
    fullText(site.project, text),
  );
  return criteriaOf(description, doneWhen).filter((one) => !one.includes('\n'));
}

function briefTask(submission: Submission): string {
  const [title] = fullText(submission.site.project, submission.task.description).trim().split('\n');
  return [title, ...briefCriteria(submission)].join('\n');
}

async function brokenPromises(
  submission: Submission,
  { code, tests }: Reading,
): Promise<Finding[]> {
  const { site, base, commit } = submission;
  const criteria = briefCriteria(submission);
  const [first] = code;
  if (!first) return [];

  // A new row of a table relies on the test around it.
  const testText = tests
    .map((test) => (definesTests(newLines(test)) ? newLines(test) : test.after))
    .join('\n');
  const fixtures = (await changedFiles(submission)).filter(({ kind }) => kind === 'fixture');
  const lines = [
    ...untestedErrors(criteria, testText, first.language),
    ...untestedExamples(
      examplesIn(criteria),
      [...tests, ...fixtures].map(({ after }) => after).join('\n'),
    ),
  ];
  for (const name of namesPromised(criteria)) {
    const isThere = await site.git.lookUp(['grep', '-qiF', '-e', name, commit, base, '--']);
    if (isThere === undefined)
      lines.push(`The task names \`${name}\`, which is nowhere in the code.`);
  }
  return lines.length
    ? [{ subject: 'criteria', detail: lines.join('\n'), needs: 'declaration' }]
    : [];
}

function findingsOf(weaknesses: Weakness[]): Finding[] {
  const strong = weaknesses.filter(({ isStrong }) => isStrong);
  return [...new Set(strong.map(({ path }) => path))].map((path) => {
    const own = strong.filter((one) => one.path === path).slice(0, MOST_NAMED);
    return { subject: path, detail: own.map(({ text }) => text).join('\n'), needs: 'declaration' };
  });
}

/** Kept, since what is measured depends on the time that it is given. */
async function measured(
  submission: Submission,
  { code, tests }: Reading,
  started: number,
): Promise<Strength | string> {
  const { site, commit, changes } = submission;
  const file = join(site.folder, 'strength.json');
  const known = await readJson<Strength | string>(file);
  if (known) return known;

  const { receipts } = await submission.check(commit, { purpose: 'probe' });
  const suiteMs = receipts.reduce(
    (sum, one) => sum + Date.parse(one.ended) - Date.parse(one.started),
    0,
  );
  const ground = await trialGround(site, {
    commit,
    use: `strength-${started}`,
    changed: changes.map(({ path }) => path),
  });
  if ('outcome' in ground && ground.outcome === 'stopped') throw new Stopped();
  const hasInlineTests = tests.some((one) => one.file.kind === 'code');
  const own = hasInlineTests
    ? []
    : tests.filter((one) => isRunnable(one.file, one.after)).map((one) => one.file.path);
  const result =
    'outcome' in ground
      ? 'Set-up failed.'
      : await new TestTrials(ground, code, {
          tests: own,
          suiteMs,
          started,
          task: briefTask(submission),
          needsErrors: speaksOfErrors(briefCriteria(submission)),
          newTests: tests.map(newLines).join('\n'),
          isLoose: areLoose(
            tests.flatMap(({ file: { language }, ...texts }) =>
              language ? { language, ...texts } : [],
            ),
          ),
        }).measure();
  await writeJson(file, result);
  return result;
}

async function judge(submission: Submission): Promise<Judgement> {
  const started = Date.now();
  if (await exemption(submission)) return { findings: [], outcome: 'exempt' };
  const reading = await readChange(submission);
  if (!reading.tests.length) return { findings: [], outcome: 'exempt' };
  if (!reading.code.length) {
    const note =
      'No function changes in JavaScript, TypeScript, Python, Go or Rust, so the tests were not tested.';
    return { findings: [], outcome: 'unproven', note };
  }

  const strength = await measured(submission, reading, started);
  const weaknesses = [
    ...plainFaults(submission, reading),
    ...(typeof strength === 'string' ? [] : strength.weaknesses),
  ];
  const findings = [...findingsOf(weaknesses), ...(await brokenPromises(submission, reading))];
  const doubts = weaknesses
    .filter(({ isStrong }) => !isStrong)
    .map(({ path, text }) => `${path}: ${text.replace(/\.$/, '')}`);
  const list = doubts.length ? ` Worth a look: ${listSome(doubts, MOST_NAMED)}.` : '';
  if (typeof strength === 'string') return { findings, outcome: 'unproven', note: strength + list };

  const { statements, reached, mutants, killed, survivors } = strength;
  const kills = mutants
    ? `, and kill ${killed} of ${count(mutants, 'mutant')}.`
    : '. No mutant was tried.';
  const note = `The tests run ${reached} of ${count(statements, 'changed statement')}${kills}`;
  const alive = survivors.length
    ? await storeText(submission.site.project, JSON.stringify(survivors.slice(0, MOST_SURVIVORS)))
    : undefined;
  return {
    findings,
    note: note + list,
    strength: { statements, reached, mutants, killed, survivors: alive },
  };
}

/** Tests the new tests: what they run of the changed code, and which faults in it they notice. */
export const strengthGate: Gate = {
  name: 'strength',
  runsPrograms: true,
  comesLast: true,
  judge: async (submission) =>
    submission.switches.strength === 'off'
      ? { findings: [], outcome: 'exempt' }
      : judge(submission),
  async foresee(submission) {
    if (submission.switches.strength === 'off' || (await exemption(submission))) return [];
    const reading = await readChange(submission);
    if (!reading.tests.length) return [];
    return [
      ...findingsOf(plainFaults(submission, reading)),
      ...(await brokenPromises(submission, reading)),
    ];
  },
};
