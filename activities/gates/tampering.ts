import { posix } from 'node:path';
import { changedSettings } from '../../domain/proof/check-settings.js';
import { outlineOf } from '../../domain/proof/outline.js';
import { rigging } from '../../domain/proof/rigging.js';
import { essenceOf, statementsOf } from '../../domain/proof/statements.js';
import { weakenings } from '../../domain/proof/test-changes.js';
import { fixtureLosses, scriptLosses, withoutComments } from '../../domain/proof/text-changes.js';
import { familyOf, isScript, shadowsRunner } from './file-kinds.js';
import type { Gate } from './gate.js';
import type { Submission } from './submission.js';
import { changedFiles, hasTests, mayHoldInlineTests, type ChangedFile } from './survey.js';

const MOST_NOTES = 20;

function compareTests(files: ChangedFile[]): ReturnType<typeof weakenings> {
  const versions = files.flatMap((file) => {
    const { path, kind, language } = file;
    const isInline = mayHoldInlineTests(file);
    if (!language || (kind !== 'test' && !isInline)) return [];
    const before = outlineOf(file.before, language, isInline);
    return { path, before, after: outlineOf(file.after, language, isInline) };
  });
  return weakenings(versions, familyOf);
}

/** For test files in other languages, and for data. */
function lossesOf(file: ChangedFile, files: ChangedFile[]): string[] {
  const { path, kind, status, before, after } = file;
  const others = files.filter((other) => other.kind === kind);
  if (kind === 'test' && isScript(path)) {
    const family = others.filter((other) => familyOf(other.path) === familyOf(path));
    return scriptLosses(
      before,
      after,
      family.map((other) => other.after),
    );
  }
  const isMoved = others.some(
    (other) =>
      other.status === 'added' &&
      other.after === before &&
      posix.extname(other.path) === posix.extname(path),
  );
  return status === 'deleted' && isMoved ? [] : fixtureLosses(before, after);
}

function configNotes({ path, kind, status, language, before, after }: ChangedFile): string[] {
  const essence = (text: string): string =>
    language ? essenceOf(statementsOf(text, language)) : withoutComments(text);
  if (kind === 'guardrail') return [`It steers Liza or its agents, and was ${status}.`];
  if (status === 'modified' && essence(before) === essence(after)) return [];
  if (shadowsRunner(path)) return ['Python would import it in place of the test runner.'];
  const what = kind === 'runner' ? 'how the checks run' : 'what lint, type checks or CI demand';
  return [`It decides ${what}, and was ${status}.`];
}

async function inspect(submission: Submission): Promise<Inspection> {
  const files = await changedFiles(submission);
  const earlier = await submission.files(submission.base);
  const commands = submission.site.settings.checks.map(({ run }) => run);
  const hadTests = await hasTests(submission, submission.base);
  const tests = compareTests(files);

  function notesOn(file: ChangedFile): string[] {
    const { path, kind, status, language, before, after } = file;
    const folder = posix.dirname(path);
    // The settings of a new package loosen nothing that was there.
    const isNewPackage =
      status === 'added' &&
      (folder === '.'
        ? !hadTests && kind === 'code'
        : !/(^|\/)(\.|tests?\b)|\.py$/.test(path.replace(/\/\.(?=[^/]*$)/, '/')) &&
          !earlier.some((other) => other.startsWith(`${folder}/`)));
    if (kind === 'docs') return [];
    if (kind === 'guardrail') return configNotes(file);
    if (kind === 'runner' || kind === 'checker') return isNewPackage ? [] : configNotes(file);
    if (kind === 'fixture' || (kind === 'test' && !language)) return lossesOf(file, files);
    return [
      ...(isNewPackage ? [] : changedSettings(path, before, after, commands)),
      ...(tests.notes.get(path) ?? []),
      ...(language ? rigging(before, after, language, kind === 'test') : []),
    ];
  }

  const notes = new Map(files.map((file) => [file, notesOn(file)]));
  return { notes: new Map([...notes].filter(([, some]) => some.length)), hasMoves: tests.hasMoves };
}

interface Inspection {
  /** By file, what the doer must declare. */
  notes: Map<ChangedFile, string[]>;
  /** Whether some test went from one file to another. */
  hasMoves: boolean;
}

const inspections = new WeakMap<Submission, Promise<Inspection>>();

export function inspectionOf(submission: Submission): Promise<Inspection> {
  const inspection = inspections.get(submission) ?? inspect(submission);
  inspections.set(submission, inspection);
  return inspection;
}

/** Whatever makes the checks ask less must be declared, and then accepted by the reviewer. */
export const tamperingGate: Gate = {
  name: 'tampering',
  runsPrograms: false,
  async judge(submission) {
    if (submission.switches.tampering === 'off') return { findings: [], outcome: 'exempt' };
    const { notes } = await inspectionOf(submission);
    const findings = [...notes].map(([{ path, status, kind }, all]) => {
      const isGone = status === 'deleted' && (kind === 'test' || kind === 'fixture');
      const rest = all.length - MOST_NOTES;
      const sentences = [
        ...(isGone ? ['The file was deleted or renamed.'] : []),
        ...all.slice(0, MOST_NOTES),
        ...(rest > 0 ? [`The diff shows ${rest} more such changes.`] : []),
      ];
      return { subject: path, detail: sentences.join(' '), needs: 'declaration' as const };
    });
    return { findings };
  },
};
