import { gitCommandOf, type GitCommand } from './git-command.js';
import { readScript, type ShellScript } from './shell.js';

export type GuardMode = 'pairing' | 'run';

interface Rule {
  /** Git commands, apart by spaces. */
  names: string;
  when?: (git: GitCommand) => boolean;
  only?: GuardMode;
  harm: string;
  instead: string;
}

const FORCE = /^(-(?=.*f)[a-zA-Z]+|--force)$/;
const DRY_RUN = /^(-(?=.*n)[a-zA-Z]+|--dry-run)$/;
const EVERYTHING = /^(\.\.?(\/\.\.?)*\/?\*?|\*|:\/\.?|:\(top\)|\$\{?PWD\}?)$/;
const HOOKS_OFF = /^(core\.hookspath=|(HUSKY|LEFTHOOK)=["']?(0|false)|SKIP=)/i;

const takesEverything = ({ operands }: GitCommand): boolean =>
  operands.some((word) => EVERYTHING.test(word));
const verbIs = ({ operands: [verb = ''] }: GitCommand, ...verbs: string[]): boolean =>
  verbs.includes(verb);

const DISCARDS = {
  harm: 'discards all uncommitted work',
  instead: 'Commit first, or name each file to undo: git restore -- FILE.',
};
const SKIPS_HOOKS = {
  harm: "skips the repository's hooks",
  instead: 'Let them run, and mend what they report.',
};
const REWRITES = { harm: 'rewrites history', instead: 'Add a commit, a merge or a revert.' };

const RULES: Rule[] = [
  {
    names: 'push',
    only: 'run',
    when: ({ has }) => !has(DRY_RUN),
    harm: 'publishes work that nobody has reviewed',
    instead: 'Commit and submit: Liza does the merging.',
  },
  {
    names: 'push',
    when: ({ has, operands }) =>
      !has(DRY_RUN) &&
      (has(/^(-(?=.*[fd])[a-z]+|--force(-with-lease.*)?|--delete|--mirror|--prune)$/) ||
        operands.some((word) => /^[+:]./.test(word))),
    harm: 'overwrites or deletes commits on the remote',
    instead: 'Merge what is there and push again, or push to a new branch.',
  },
  {
    names: 'reset',
    when: ({ has }) => has(/^--hard$/),
    harm: DISCARDS.harm,
    instead: 'Move the branch with git reset --keep, or undo a file with git restore -- FILE.',
  },
  {
    names: 'clean',
    when: ({ has }) => !has(DRY_RUN),
    harm: 'deletes files of which git has no copy',
    instead: 'List them with git clean -n, and remove by name those that you made.',
  },
  { names: 'checkout', when: takesEverything, ...DISCARDS },
  {
    names: 'checkout switch',
    when: ({ has }) => has(/^(-q?fq?[bc]?|--force|--discard-changes)$/),
    ...DISCARDS,
  },
  {
    names: 'restore',
    when: (git) =>
      takesEverything(git) && (!git.has(/^(-S|--staged)$/) || git.has(/^(-W|--worktree)$/)),
    ...DISCARDS,
  },
  {
    names: 'rm',
    when: (git) => takesEverything(git) && git.has(FORCE) && !git.has(/^(--cached|--dry-run|-n)$/),
    ...DISCARDS,
  },
  {
    names: 'branch',
    when: ({ has }) => has(/^-[a-z]*[DMC][a-z]*$/) || has(FORCE),
    harm: 'can drop the only branch that holds some commits',
    instead: 'Use -d, -m or a new name, which lose nothing.',
  },
  {
    names: 'stash',
    when: (git) => verbIs(git, 'drop', 'clear'),
    harm: "deletes stashed work, which may be somebody else's",
    instead: 'Leave the entry where it is.',
  },
  {
    names: 'worktree',
    when: (git) => verbIs(git, 'remove') && git.has(FORCE),
    harm: "deletes a worktree's uncommitted work",
    instead: 'Remove it without --force.',
  },
  { names: 'filter-branch filter-repo', ...REWRITES },
  // A run's own branch is unpublished, and is reviewed as it ends up.
  {
    names: 'rebase',
    only: 'pairing',
    when: ({ has }) => !has(/^--(continue|abort|skip|quit|show-current-patch)$/),
    ...REWRITES,
  },
  { names: 'commit', only: 'pairing', when: ({ has }) => has(/^--amend$/), ...REWRITES },
  {
    names: 'update-ref',
    harm: 'moves or deletes a ref with no check',
    instead: 'Use git branch or git tag.',
  },
  {
    names: 'reflog gc prune',
    when: (git) =>
      git.name === 'prune'
        ? !git.has(DRY_RUN)
        : verbIs(git, 'expire', 'delete', 'drop') || git.has(/^--prune=(now|all)$/),
    harm: 'removes what lost commits are recovered from',
    instead: 'Leave the tidying to git.',
  },
  {
    names: 'commit merge pull push rebase am cherry-pick revert',
    when: ({ has, settings }) => has(/^--no-verify$/) || settings.some((it) => HOOKS_OFF.test(it)),
    ...SKIPS_HOOKS,
  },
  { names: 'commit', when: ({ has }) => has(/^-[aeqsv]*n/), ...SKIPS_HOOKS },
  {
    names: 'config',
    when: ({ has }) => has(/^core\.hookspath$/i) && has(/^(\/dev\/null|--unset(-all)?|unset)$/),
    ...SKIPS_HOOKS,
  },
];

const IF_NEEDED: Record<GuardMode, string> = {
  pairing: 'If it is really needed, ask the person to run it.',
  run: 'If the task cannot be done without it, say so with liza mark-blocked.',
};

function refusalOf(git: GitCommand, mode: GuardMode): string | undefined {
  if (git.has(/^(-h|--help)$/)) return undefined;
  if (git.name === 'submodule' && verbIs(git, 'foreach')) {
    const start = git.words.indexOf(git.operands[1] ?? '');
    return start < 0 ? undefined : gitRefusal(readScript(git.words.slice(start).join(' ')), mode);
  }
  const rule = RULES.find(
    ({ names, only = mode, when }) =>
      names.split(' ').includes(git.name) && only === mode && (when?.(git) ?? true),
  );
  return (
    rule &&
    `Liza's git guard refused this, and none of it ran: this git ${git.name} ${rule.harm}. ` +
      `${rule.instead} ${IF_NEEDED[mode]}`
  );
}

/** Why the script may not run, and the safe way. It catches slips, and is no security boundary. */
export const gitRefusal = ({ commands }: ShellScript, mode: GuardMode): string | undefined =>
  commands
    .flatMap((command) => gitCommandOf(command) ?? [])
    .map((git) => refusalOf(git, mode))
    .find(Boolean);
