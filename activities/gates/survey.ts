import { posix } from 'node:path';
import {
  isCheckConfig,
  isDocumentation,
  isFixture,
  isGuardrail,
  isSkippedByGo,
  isRunnerConfig,
  isSource,
  isTestFile,
  shadowsRunner,
} from '../../adapters/toolchain/file-kinds.js';
import { executedBy, makeParts, scriptsRun } from '../../domain/proof/check-commands.js';
import { holdsCheckSettings, scriptsOf } from '../../domain/proof/check-settings.js';
import { type Language, languageOf } from '../../domain/proof/syntax.js';
import type { FileChange, Submission } from './submission.js';

/** `runner` decides how the tests run, and `checker` how lint, type checks or CI do. */
type Kind = 'guardrail' | 'runner' | 'checker' | 'fixture' | 'test' | 'docs' | 'code';

export interface ChangedFile extends FileChange {
  kind: Kind;
  language?: Language;
  /** Empty where there is no such file, and for a file whose text no gate needs. */
  before: string;
  after: string;
}

const ASSERTS = /\b(assert|expect|diff|cmp|grep)|\b(it|test)\(['"`]|^\s*(test|\[\[?) /m;

/** The files that the checks execute: directly, through a package script, or through make. */
async function executedFiles(submission: Submission): Promise<Set<string>> {
  const { baseSite, base } = submission;
  const files = new Set<string>();
  const { checks } = baseSite.settings;
  for (const folder of new Set(['.', ...checks.map(({ cwd = '.' }) => cwd)])) {
    const read = async (name: string): Promise<string> =>
      (await submission.read(base, posix.join(folder, name))) ?? '';
    const own = checks.filter(({ cwd = '.' }) => cwd === folder).map(({ run }) => run);
    const usesMake = own.some((run) => /\bmake\b/.test(run));
    const recipes = usesMake ? [...makeParts(await read('Makefile'), own).values()] : [];
    const scripts = scriptsOf(await read('package.json'));
    const run = [...scriptsRun(scripts, [...own, ...recipes])].map(
      (name) => scripts.get(name) ?? '',
    );
    for (const word of [...own, ...recipes, ...run].flatMap(executedBy))
      files.add(posix.join(folder, word));
  }
  return files;
}

async function survey(submission: Submission): Promise<ChangedFile[]> {
  const { site, base, commit, changes } = submission;
  const executed = await executedFiles(submission);
  const earlier = await submission.files(base);

  function kindOf({ path, status }: FileChange): Kind {
    const isTest = isTestFile(path, site.settings.config);
    if (isFixture(path) && (isTest || !isSource(path))) return 'fixture';
    if (isGuardrail(path)) return 'guardrail';
    // `go test ./...` does not enter a folder that has a go.mod of its own. Some it never enters.
    const hidesPackages =
      status === 'added' &&
      path.endsWith('/go.mod') &&
      !isSkippedByGo(path) &&
      earlier.some((file) => file.startsWith(`${posix.dirname(path)}/`) && file.endsWith('.go'));
    if (isRunnerConfig(path) || hidesPackages || (status === 'added' && shadowsRunner(path)))
      return 'runner';
    if (isCheckConfig(path)) return 'checker';
    if (isTest) return 'test';
    if (executed.has(path)) return 'runner';
    return isDocumentation(path) ? 'docs' : 'code';
  }

  const files: ChangedFile[] = [];
  for (const change of changes) {
    const { path } = change;
    const [kind, language] = [kindOf(change), languageOf(path)];
    const isRead = kind === 'code' ? language || holdsCheckSettings(path) : kind !== 'docs';
    const [before = '', after = ''] = isRead
      ? await Promise.all([base, commit].map((side) => submission.comparable(side, path)))
      : [];
    const onlyStartsTests =
      kind === 'test' && executed.has(path) && before && !ASSERTS.test(before);
    files.push({ ...change, kind: onlyStartsTests ? 'runner' : kind, language, before, after });
  }
  return files;
}

const surveys = new WeakMap<Submission, Promise<ChangedFile[]>>();

/** The changed files, sorted into kinds and read once for all the gates. */
export function changedFiles(submission: Submission): Promise<ChangedFile[]> {
  const files = surveys.get(submission) ?? survey(submission);
  surveys.set(submission, files);
  return files;
}

export const isTestOrFixture = ({ kind }: ChangedFile): boolean =>
  kind === 'test' || kind === 'fixture';

/** Rust keeps tests in the file of the code that they test. */
export const mayHoldInlineTests = ({ kind, language }: ChangedFile): boolean =>
  kind === 'code' && language === 'rust';

export async function hasTests(submission: Submission, commit: string): Promise<boolean> {
  const { git, settings } = submission.site;
  const files = await submission.files(commit);
  if (files.some((path) => isTestFile(path, settings.config))) return true;
  if (!files.some((path) => path.endsWith('.rs'))) return false;
  const search = ['grep', '-q', '-E', '#\\[([a-z_]+::)*test', commit, '--', '*.rs'];
  return (await git.lookUp(search)) !== undefined;
}

const DEFINES_TESTS =
  /\b(it|test|describe|suite)(\.\w+)*\s*[(`]|\(['"]node:test['"]\)\(|def test|func (Test|Example|Fuzz)|@\w*Test\b|#\[(\w+::)?test/;

export const definesTests = (text: string): boolean => DEFINES_TESTS.test(text);

/** Whether a runner can be given the file with this text, as it cannot a helper or a fixture. */
export const isRunnable = ({ kind }: ChangedFile, text: string): boolean =>
  kind === 'test' && definesTests(text);
