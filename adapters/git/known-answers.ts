// A task asks git the same about the same objects many times, and a hash names one object for good.

const HASH = '[\\da-f]{40,64}';
const LASTING = new RegExp(
  `^(${[
    `rev-parse --verify ${HASH}\\^\\{tree\\}`,
    `rev-parse -q --verify --end-of-options ${HASH}\\^\\{commit\\}`,
    `merge-base( --is-ancestor)? ${HASH} ${HASH}`,
    `ls-tree( -[\\w-]+)* ${HASH}`,
    `diff-tree -r -z --name-only --no-renames ${HASH} ${HASH}`,
    // The worker ends if its repository is moved.
    'rev-parse --path-format=absolute --git-dir --git-common-dir --show-toplevel',
  ].join('|')})$`,
);
const MOST_ANSWERS = 300;
const LONGEST_ANSWER = 50_000;

/** What git has answered in the user's own repository, to questions whose answer cannot change. */
export class KnownAnswers {
  private readonly answers = new Map<string, string>();

  get(cwd: string, args: string[]): string | undefined {
    return this.answers.get([cwd, ...args].join('\0'));
  }

  /** For a call that succeeded. One that failed may only have lacked an object. */
  note(cwd: string, args: string[], stdout: string): void {
    if (stdout.length > LONGEST_ANSWER || !LASTING.test(args.join(' '))) return;
    if (this.answers.size >= MOST_ANSWERS) this.answers.clear();
    this.answers.set([cwd, ...args].join('\0'), stdout);
  }
}
