import { posix } from 'node:path';
import { changedSettings } from '../../domain/proof/check-settings.js';
import { onlyMovesVersions } from '../../domain/proof/ci-changes.js';
import type { TestVersions } from '../../domain/proof/counterparts.js';
import { type Outline, outlineOf, type Routine } from '../../domain/proof/outline.js';
import { renamedIn } from '../../domain/proof/respellings.js';
import { rigging } from '../../domain/proof/rigging.js';
import { essenceOf, statementsOf } from '../../domain/proof/statements.js';
import { weakenings } from '../../domain/proof/test-changes.js';
import { fixtureLosses, scriptLosses, withoutComments } from '../../domain/proof/text-changes.js';
import { headline } from '../../domain/engine/text.js';
import { redactorFor } from '../../adapters/secrets/redactor.js';
import { familyOf, isScript, shadowsRunner } from '../../adapters/toolchain/file-kinds.js';
import type { Gate } from './gate.js';
import type { Submission } from './submission.js';
import {
  changedFiles,
  definesTests,
  hasTests,
  mayHoldInlineTests,
  type ChangedFile,
} from './survey.js';

const MOST_NOTES = 20;
const CI_FILE = /(^\.github\/workflows\/.*|\.(travis|gitlab-ci|pre-commit-config))\.ya?ml$/;

type Quote = (text: string) => string;

const outlinesOf = (files: ChangedFile[]): TestVersions[] =>
  files.flatMap((file) => {
    const { path, kind, language } = file;
    const isInline = mayHoldInlineTests(file);
    if (!language || (kind !== 'test' && !isInline)) return [];
    const before = outlineOf(file.before, language, isInline);
    return { path, before, after: outlineOf(file.after, language, isInline) };
  });

const isBlank = ({ routines, claims }: Outline): boolean =>
  !claims.length && !routines.some(({ isTest }) => isTest);

/**
 * Beside a fix, a test that only calls the old functions can fail on the base in one way alone:
 * by the crash that is fixed. One that calls a new function fails there whatever that does.
 */
function isCrashTest({ body, claims }: Routine, files: ChangedFile[]): boolean {
  const code = files.filter(({ kind, language }) => kind === 'code' && language);
  const wordsIn = (side: 'before' | 'after'): Set<string> =>
    new Set(code.flatMap((file) => file[side].match(/\w+/g) ?? []));
  const [before, after] = [wordsIn('before'), wordsIn('after')];
  const called = body.match(/\w+(?=\(|![([{])/g) ?? [];
  return (
    !claims.some(({ kind }) => kind === 'assertion') &&
    called.some((name) => before.has(name)) &&
    !called.some((name) => after.has(name) && !before.has(name))
  );
}

/** For test files that cannot be outlined, and for data. */
function lossesOf(file: ChangedFile, files: ChangedFile[]): string[] {
  const { path, kind, status, before, after } = file;
  const others = files.filter((other) => other.kind === kind);
  if (kind === 'test' && (file.language || isScript(path))) {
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
  const isCiEdit = kind === 'checker' && status === 'modified' && CI_FILE.test(path);
  if (isCiEdit && onlyMovesVersions(before, after)) return [];
  if (shadowsRunner(path)) return ['Python would import it in place of the test runner.'];
  const what = kind === 'runner' ? 'how the checks run' : 'what lint, type checks or CI demand';
  return [`It decides ${what}, and was ${status}.`];
}

function settingNotes(
  { path, before, after }: ChangedFile,
  commands: string[],
  quote: Quote,
): string[] {
  return changedSettings(path, before, after, commands).map(({ name, old, now }) => {
    const setting = `${quote(name)}, which defines the checks,`;
    if (now === undefined) return `${setting} was removed.`;
    if (old === undefined) return `${setting} was added as ${quote(now)}.`;
    const [from, to] = [quote(old), quote(now)];
    return `${setting} ${from === to ? 'was changed' : `went from ${from} to ${to}`}.`;
  });
}

/** A file of settings in a new folder, other than one that tools search from the root. */
function isOfNewPackage(path: string, earlier: string[]): boolean {
  const folder = posix.dirname(path);
  const isSearched = /(^|\/)(\.|tests?\b)/.test(folder) || path.endsWith('.py');
  return !isSearched && !earlier.some((other) => other.startsWith(`${folder}/`));
}

async function inspect(submission: Submission): Promise<Inspection> {
  const files = await changedFiles(submission);
  const earlier = await submission.files(submission.base);
  const commands = submission.baseSite.settings.checks.map(({ run }) => run);
  const hadTests = await hasTests(submission, submission.base);
  const redactor = await redactorFor(submission.site.project.root);
  // Before it is cut short, since half a secret is not recognised.
  const quote: Quote = (text) => `\`${headline(redactor.redact(text).replace(/\s+/g, ' '), 160)}\``;
  const outlines = outlinesOf(files);
  const tests = weakenings(outlines, familyOf, quote, {
    isCrashTest: (test) => isCrashTest(test, files),
    // A new name in the code fails the earlier tests, so its declaration is best asked for now.
    renamed: renamedIn(files.filter(({ kind }) => kind === 'test')),
  });
  // It has tests, in a form that the parser's rules do not know.
  const isOpaque = ({ path, kind, before }: ChangedFile): boolean =>
    kind === 'test' &&
    definesTests(before) &&
    outlines.some((one) => one.path === path && isBlank(one.before));

  function notesOn(file: ChangedFile): string[] {
    const { path, kind, status, language, before, after } = file;
    const isFirstManifest = !hadTests && kind === 'code';
    const loosensNothing = status === 'added' && (isFirstManifest || isOfNewPackage(path, earlier));
    if (kind === 'docs') return [];
    if (kind === 'guardrail') return configNotes(file);
    if (kind === 'runner' || kind === 'checker') return loosensNothing ? [] : configNotes(file);
    if (kind === 'fixture' || (kind === 'test' && !language)) return lossesOf(file, files);
    return [
      ...(loosensNothing ? [] : settingNotes(file, commands, quote)),
      ...(isOpaque(file) ? lossesOf(file, files) : []),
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
