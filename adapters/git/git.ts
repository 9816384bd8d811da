import { gitError, hasCode } from '../../domain/engine/errors.js';
import { capture } from '../system/capture.js';
import { textOf } from '../system/decode.js';
import { neutralEnvironment } from '../system/environment.js';
import { removePath } from '../system/paths.js';
import { ShellPool } from '../system/shell-pool.js';
import { driverOverrides } from './drivers.js';
import { KnownAnswers } from './known-answers.js';
import { withOverrides } from './overrides.js';

interface GitOptions {
  input?: string | Buffer;
  env?: Record<string, string>;
  /** By default, the output's last newline is dropped. */
  keepNewline?: boolean;
  encoding?: BufferEncoding;
}

export interface GitResult {
  exitCode: number;
  stdout: string;
  stderr: string;
}

const DEFAULT_TIMEOUT_MS = 10 * 60_000;
const LONGEST_SHELL_INPUT = 8192;

/** For the complaints of git that name no fix. */
const ADVICE: [complaint: RegExp, fix: string][] = [
  [
    // A long-running filter that cannot start shows only as the shell's complaint and a hang-up.
    /(smudge|clean) filter .* failed|external filter|not found\n.*hung up/,
    'A filter that .gitattributes requires (such as git-lfs or git-crypt) failed. ' +
      'Install its program or put it on PATH, then try again. It runs in the sandbox, so list ' +
      'what it needs from your home folder under sandbox.allow.read in .liza/config.yaml.',
  ],
  [
    /cannot lock references/,
    'If no git is running there, delete .git/reftable/tables.list.lock, then try again.',
  ],
];

/** Paths as the standard input of a command that was given `-z --stdin`. */
export const pathInput = (paths: readonly string[]): GitOptions => ({
  input: paths.map((path) => `${path}\0`).join(''),
});

let shells: ShellPool | undefined;
let knownAnswers: KnownAnswers | undefined;

/** For a process that asks git much, and whose environment does not change. The shells end with it. */
export function startGitFromShells(): void {
  shells ??= new ShellPool(neutralEnvironment());
  knownAnswers ??= new KnownAnswers();
}

/** Git in one folder, with a deadline and no way to prompt. */
export class Git {
  constructor(
    readonly cwd: string,
    readonly timeoutMs = DEFAULT_TIMEOUT_MS,
    readonly env: Record<string, string> = {},
    /** Where the first of this line was made. Any other folder is taken for an agent's. */
    readonly origin = cwd,
  ) {}

  at(cwd: string): Git {
    return new Git(cwd, this.timeoutMs, {}, this.origin);
  }

  /** Git that cannot fall through to a repository in a parent folder, whatever `.git` holds. */
  pinnedTo(workTree: string, gitDir: string): Git {
    return this.at(workTree).with({ GIT_DIR: gitDir, GIT_WORK_TREE: workTree });
  }

  withIndex(file: string): Git {
    return this.with({ GIT_INDEX_FILE: file });
  }

  /** Git whose LFS files come from that git directory, or from the server that it names. */
  withLfsOf(gitDir: string): Git {
    return this.with({ LIZA_LFS_GIT_DIR: gitDir });
  }

  private with(env: Record<string, string>): Git {
    return new Git(this.cwd, this.timeoutMs, { ...this.env, ...env }, this.origin);
  }

  /** For commands whose exit status is the answer. Throws only if git could not finish. */
  async attempt(
    args: string[],
    { input = '', env, keepNewline, encoding }: GitOptions = {},
  ): Promise<GitResult> {
    const { timeoutMs } = this;
    const isPlain = this.cwd === this.origin && !env && !keepNewline && !encoding;
    const known = isPlain && !Object.keys(this.env).length ? knownAnswers : undefined;
    const answer = known?.get(this.cwd, args);
    if (answer !== undefined) return { exitCode: 0, stdout: answer, stderr: '' };
    const command = args.find((word, at) => !word.startsWith('-') && args[at - 1] !== '-c') ?? '';
    const drivers = await driverOverrides(this, command);
    const words = ['-C', this.cwd, ...(drivers?.flags ?? []), ...withOverrides(args)];
    const own = {
      LC_ALL: 'C',
      GIT_TERMINAL_PROMPT: '0',
      GIT_OPTIONAL_LOCKS: '0',
      ...this.env,
      ...drivers?.env,
      ...env,
    };
    const running =
      shells && typeof input === 'string' && input.length <= LONGEST_SHELL_INPUT
        ? shells.capture(['git', ...words], own, timeoutMs, input, encoding)
        : capture('git', words, {
            input,
            timeoutMs,
            encoding,
            env: { ...neutralEnvironment(), ...own },
          });
    const { exitCode, stdout, stderr, timedOut } = await running
      .catch((error: unknown) => {
        if (!hasCode(error, 'ENOENT')) throw error;
        throw gitError('git is not on PATH. Install git 2.38 or later.');
      })
      .finally(() => drivers?.scratch && removePath(drivers.scratch));

    if (timedOut) {
      throw gitError(
        `git ${args[0]} did not finish within ${this.timeoutMs / 1000} s in ${this.cwd}. ` +
          'Look for a filter or signer that waits for input, or raise timeouts.git.',
      );
    }
    if (exitCode === undefined) throw new Error(`git ${args[0]} was killed in ${this.cwd}.`);
    const trimmed = (text: string): string => (keepNewline ? text : text.replace(/\r?\n$/, ''));
    if (exitCode === 0) known?.note(this.cwd, args, trimmed(stdout));
    return { exitCode, stdout: trimmed(stdout), stderr: trimmed(stderr) };
  }

  async run(args: string[], options?: GitOptions): Promise<string> {
    const { exitCode, stdout, stderr } = await this.attempt(args, options);
    if (exitCode === 0) return stdout;
    const output = (stderr || stdout).trim().slice(-2000);
    const advice = ADVICE.flatMap(([complaint, fix]) => (complaint.test(output) ? fix : []));
    const lines = [`git ${args[0]} failed in ${this.cwd}: ${output}`, ...advice];
    throw gitError(lines.join('\n'));
  }

  /** The entries of a command that was given `-z`. */
  async list(args: string[], options?: GitOptions): Promise<string[]> {
    return (await this.run(args, options)).split('\0').filter(Boolean);
  }

  /** The output, or undefined when the command answers "there is none" by failing. */
  async lookUp(args: string[]): Promise<string | undefined> {
    const { exitCode, stdout } = await this.attempt(args);
    return exitCode === 0 ? stdout : undefined;
  }

  /** A blob that a person saved as UTF-8 or UTF-16. Undefined if there is none, or it is binary. */
  async documentOf(blob: string): Promise<string | undefined> {
    const read = ['cat-file', 'blob', blob];
    const plain = await this.lookUp(read);
    if (!plain?.includes('\0')) return plain;
    const bytes = Buffer.from(
      await this.run(read, { keepNewline: true, encoding: 'latin1' }),
      'latin1',
    );
    const text = textOf(bytes);
    return text.includes('\0') ? undefined : text;
  }

  commitOf(revision: string): Promise<string | undefined> {
    return this.lookUp(['rev-parse', '-q', '--verify', '--end-of-options', `${revision}^{commit}`]);
  }

  tipOf(branch: string): Promise<string | undefined> {
    return this.commitOf(`refs/heads/${branch}`);
  }

  async treeOf(commit: string): Promise<string> {
    const args = ['rev-parse', '--verify', `${commit}^{tree}`];
    // A commit has the same tree in every worktree.
    return knownAnswers?.get(this.origin, args) ?? this.run(args);
  }

  async currentBranch(): Promise<string | undefined> {
    return (await this.lookUp(['symbolic-ref', '-q', 'HEAD']))?.replace(/^refs\/heads\//, '');
  }

  async isAncestor(ancestor: string, descendant: string): Promise<boolean> {
    return (await this.lookUp(['merge-base', '--is-ancestor', ancestor, descendant])) !== undefined;
  }

  /** Those of `commits` that no other of them holds, in the order given. */
  async independent(commits: string[]): Promise<string[]> {
    const distinct = [...new Set(commits)];
    if (distinct.length < 2) return distinct;
    const heads = await this.run(['merge-base', '--independent', ...distinct]);
    return distinct.filter((commit) => heads.includes(commit));
  }

  changedFiles(from: string, to: string): Promise<string[]> {
    return this.list(['diff-tree', '-r', '-z', '--name-only', '--no-renames', from, to]);
  }
}
