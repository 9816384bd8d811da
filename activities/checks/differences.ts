import { cp } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { providersEnvFiles } from '../../adapters/providers/env-file.js';
import { filesAt } from '../../adapters/worktrees/ignored.js';
import { ENV_FILE, INCLUDE_FILE } from '../../adapters/worktrees/untracked.js';
import { headline, listSome, shellWord } from '../../domain/engine/text.js';
import { checkCheckout } from './checkout.js';
import type { CommandResult } from './command.js';
import { runCheck } from './run-check.js';
import { withBuilds } from './selection.js';
import type { CheckTarget } from './test-runs.js';

// Why a check that passes in the user's checkout fails in Liza's.

export interface Difference {
  cause: string;
  cure: string;
}

interface Guess extends Difference {
  /** Of the user's, to copy. */
  files?: string[];
  variables?: Record<string, string>;
}

const MOST_GUESSES = 4;
const MOST_FILES = 500;
const WRONG_VERSION =
  /^.*(is not in the allowed range|requires (a different Python|rustc|go >=)|engine "node" is incompatible|UNSUPPORTED_ENGINE|(invalid target release|release version \d+ not supported)).*$/m;
const MISSING_PROGRAM = /(?:^|: )([\w.+-]+): (?:command )?not found$/m;

/** What the report itself shows. */
export function differenceIn(report: string): Difference | undefined {
  const [, cause, line] = /^(The sandbox .*)\. To allow it: (.*)$/m.exec(report) ?? [];
  if (cause) return { cause: `${cause}.`, cure: `add ${line} to .liza/config.yaml` };
  const program = MISSING_PROGRAM.exec(report)?.[1];
  if (program)
    return {
      cause: `The program ${program} is not on the PATH that Liza was started with.`,
      cure: `install ${program}, or start Liza from a shell that has it`,
    };
  const version = WRONG_VERSION.exec(report)?.[0].trim();
  if (version)
    return {
      cause: `It needs another version of a tool: ${headline(version, 200)}`,
      cure: 'start Liza from a shell that has that version',
    };
  if (!/^.* timed out after [\d.]+ s\.$/m.test(report)) return undefined;
  return {
    cause: 'It did not end: it is slow, or waits for input or for changes.',
    cure: 'raise timeouts.check in .liza/config.yaml, or give a command that runs once under checks',
  };
}

async function isMentioned({ site, commit }: CheckTarget, pattern: string[]): Promise<boolean> {
  const search = [
    'grep',
    '-qI',
    ...pattern,
    commit,
    '--',
    ':!*.md',
    ':!*ignore',
    ':!*lock*',
    ':!.github',
    ':!.liza',
  ];
  return (await site.git.lookUp(search)) !== undefined;
}

async function guessesOfFiles(target: CheckTarget, report: string): Promise<Guess[]> {
  const { git, project, settings } = target.site;
  const others = (...flags: string[]): Promise<string[]> =>
    git.list(['ls-files', '-z', '--others', '--exclude-standard', '--directory', ...flags]);
  const [ignored, untracked] = [await others('--ignored'), await others()];
  const guesses: Guess[] = [];
  for (const entry of [...ignored, ...untracked]
    .filter(
      (path) =>
        !/^\.(liza|worktrees)\//.test(path) && !providersEnvFiles(settings.config).includes(path),
    )
    .slice(0, 50)) {
    const path = entry.replace(/\/$/, '');
    const files: string[] = [];
    for await (const file of filesAt(project.root, path, 0))
      if (files.push(file.path) > MOST_FILES) break;
    const isNamed = report.includes(basename(path));
    if (
      !files.length ||
      files.length > MOST_FILES ||
      !(
        isNamed ||
        ENV_FILE.test(path) ||
        (await isMentioned(target, ['-wF', '-e', basename(path)]))
      )
    )
      continue;
    const guess = ignored.includes(entry)
      ? {
          cause: `It needs ${entry}, which git ignores, so that only your own checkout has it.`,
          cure: `echo ${shellWord(`/${entry}`)} >> ${INCLUDE_FILE}`,
        }
      : {
          cause: `It needs ${entry}, which you have not committed.`,
          cure: `git add ${shellWord(entry)} && git commit`,
        };
    guesses[isNamed ? 'unshift' : 'push']({ ...guess, files });
  }
  const isHere = (await git.commitOf('HEAD')) === target.commit;
  const edited = isHere
    ? await git.list(['diff', '-z', '--name-only', '--diff-filter=M', 'HEAD', '--', ':!.liza'])
    : [];
  const uncommitted = {
    cause: `It needs your uncommitted changes to ${listSome(edited)}.`,
    cure: 'commit them',
    files: edited,
  };
  return edited.length ? [uncommitted, ...guesses] : guesses;
}

/** Tries the check with each thing that the user's checkout has and Liza's lacks, then with all. */
export async function findDifference(
  target: CheckTarget,
  { report, use }: { report: string; use: string },
): Promise<Difference | 'stopped' | undefined> {
  const { site, check, commit } = target;
  const guesses = (await guessesOfFiles(target, report)).slice(0, MOST_GUESSES);
  if (guesses.length > 1) {
    const all = (part: keyof Difference, separator: string): string =>
      guesses.map((guess) => guess[part]).join(separator);
    guesses.push({
      cause: all('cause', ' '),
      cure: all('cure', '; '),
      files: guesses.flatMap(({ files = [] }) => files),
    });
  }
  if (!process.env.CI && (await isMentioned(target, ['-E', '-e', `(env\\.|\\$\\{?|["'])CI\\b`]))) {
    const entry = JSON.stringify({
      name: check.name,
      run: `unset CI; ${check.run}`,
      cwd: check.cwd,
    });
    guesses.push({
      cause: 'It fails with CI=true, which Liza sets.',
      cure: `put ${entry} under checks in .liza/config.yaml`,
      variables: { CI: '' },
    });
  }

  for (const [at, { files = [], variables, ...difference }] of guesses.entries()) {
    const checkout = await checkCheckout(site, commit, `${use}-guess-${at}`);
    if ('outcome' in checkout) return checkout.outcome === 'stopped' ? 'stopped' : undefined;
    for (const file of files)
      await cp(join(site.project.root, file), join(checkout.path, file)).catch(() => undefined);
    let result: CommandResult | undefined;
    for (const one of withBuilds(site, [check]))
      result = await runCheck(site, one, checkout, { variables });
    if (result?.outcome === 'stopped') return 'stopped';
    if (result?.outcome === 'passed') return difference;
  }
  return undefined;
}
