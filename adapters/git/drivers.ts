import { randomUUID } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { shellWord } from '../../domain/engine/text.js';
import { isInside } from '../system/places.js';
import type { ConfigEntry } from './config-entries.js';
import type { Git } from './git.js';
import { WORKTREE_MARKER } from './layout.js';
import { readUsersConfig, usersConfig, type UsersConfig } from './users-config.js';

// The user's config names programs for git to start, and an agent can rewrite such a program, or
// what it loads from the tree. So for each call the config gets a sandboxed twin of each command.

export interface Overrides {
  flags: string[];
  env: Record<string, string>;
  /** To remove after the call. */
  scratch?: string;
}

interface Kind {
  key: RegExp;
  startedBy: RegExp;
  /** The script that runs in the sandbox, and the line outside that calls `liza_run` for it. */
  wrap(command: string): [inside: string, outside: string];
}

const NEW_FOLDER = 'LIZA_FILES=$(mktemp -d "$TMPDIR/XXXXXX") || exit; export LIZA_FILES';
const NO_FILES =
  /^(rev-(parse|list)|config|cat-file|for-each-ref|(symbolic|update)-ref|merge-base|(ls|diff|commit)-tree|var|init|fetch|push)$/;
/** These hand an agent's commits to a program even when they run in the user's own checkout. */
const ON_ANY_WORK = /^(merge|merge-tree|diff|push)$/;

const KINDS: Kind[] = [
  {
    key: /^filter\..+\.(clean|smudge|process)$/s,
    // Whatever writes an index may first clean a file, to see whether it has changed.
    startedBy: /^(?!push$)/,
    wrap: (command) => [command, 'liza_run'],
  },
  {
    key: /^merge\..+\.driver$/s,
    startedBy: /^(merge|merge-tree|rebase|cherry-pick|revert|stash|apply|am)$/,
    // Git's three files lie in the checkout, so the driver gets copies, and prints its result.
    wrap: (command) => [
      `${NEW_FOLDER}; cat %O >"$LIZA_FILES/O"; cat %B >"$LIZA_FILES/B"; cat >"$LIZA_FILES/A"\n` +
        `(${command.replace(/%(.)/g, (all, it: string) => ('OAB'.includes(it) ? `$LIZA_FILES/${it}` : all))}\n` +
        ') >&2; status=$?; cat "$LIZA_FILES/A" && exit $status',
      '{ rm %A && liza_run >%A; } <%A',
    ],
  },
  {
    key: /^diff\..+\.textconv$/s,
    startedBy: /^(diff|log|show|blame)$/,
    wrap: (command) => [
      `${NEW_FOLDER}; set -- "$LIZA_FILES/\${1##*/}"; cat >"$1"\n${command} "$@"`,
      'liza_show() { liza_run "$1" <"$1"; }; liza_show',
    ],
  },
  {
    key: /^hook\..+\.command$/s,
    startedBy: /^(push|commit|merge|rebase|cherry-pick|revert|am)$/,
    wrap: (command) => [`${command} "$@"`, 'liza_run'],
  },
];

const LFS = /^(\/\S*\/)?git[- ]lfs (clean|smudge|filter-process)( --skip| --| %f)*$/;

/** Git fills in `%f` and its like with quotes of its own, which only a here-document keeps. */
function sandboxed([inside, outside]: [string, string]): string {
  const end = randomUUID();
  return [
    `liza_script() { cat <<'${end}'\n${inside}\n${end}\n}`,
    `liza_run() { eval "$LIZA_SANDBOX_WORDS"' /bin/sh -c "$(liza_script)" sh "$@"'; }`,
    outside,
  ].join('\n');
}

/**
 * git-lfs needs the network and the user's logins. It runs in an empty checkout of the user's own
 * git directory, where no `.lfsconfig` or script of an agent's can reach it.
 */
const apartFromTree = (command: string): string =>
  'mkdir -p "$LIZA_LFS_FOLDER" && cd "$LIZA_LFS_FOLDER" && unset GIT_INDEX_FILE && ' +
  `GIT_DIR="$LIZA_LFS_GIT_DIR" GIT_WORK_TREE="$PWD" ${command}`;

/** Those that apply where `git` works. */
async function entriesFor(git: Git, users: UsersConfig): Promise<ConfigEntry[]> {
  const isSubmodule = git.env.GIT_DIR && !isInside(git.env.GIT_DIR, users.commonDir);
  const differing = isSubmodule ? 'includeif.' : 'includeif.onbranch:';
  const mayDiffer = users.entries.some(({ key }) => key.startsWith(differing));
  const entries = mayDiffer ? await readUsersConfig(git) : users.entries;
  const applying = entries.filter(({ isLocal }) => !(isSubmodule && isLocal));
  return [...new Map(applying.map(({ key, value }) => [key, value]))];
}

/** What makes this call of `git` safe on an agent's work. Nothing, if it would start no program. */
export async function driverOverrides(git: Git, command: string): Promise<Overrides | undefined> {
  const onAnyWork = ON_ANY_WORK.test(command);
  if (NO_FILES.test(command) && !onAnyWork) return undefined;
  const dotGit = (): boolean | undefined =>
    statSync(join(git.cwd, '.git'), { throwIfNoEntry: false })?.isFile();
  if (git.cwd === git.origin && !onAnyWork && !dotGit()) return undefined;

  const users = await usersConfig(git.at(git.origin));
  const startsInOurs = existsSync(join(users.gitDir, WORKTREE_MARKER));
  const tree = git.cwd === git.origin ? users.root : git.cwd;
  const isUsers = tree === users.root && !startsInOurs;
  if (isUsers && !onAnyWork) return undefined;

  const [ofLfs, twins]: [ConfigEntry[], ConfigEntry[]] = [[], []];
  const commands: string[] = [];
  for (const [key, value] of await entriesFor(git, users)) {
    const kind = KINDS.find((it) => it.key.test(key) && it.startedBy.test(command));
    if (!kind || !value) continue;
    if (LFS.test(value)) {
      ofLfs.push([key, apartFromTree(value)]);
      continue;
    }
    commands.push(value);
    twins.push([key, sandboxed(kind.wrap(value))]);
    // Or a filter that fails for want of a hidden key would have its files committed in the clear.
    if (command === 'add' && /\.(clean|process)$/.test(key))
      twins.push([key.replace(/\w+$/, 'required'), 'true']);
  }
  // Slow to load, and few repositories need it.
  const sandbox = commands.length
    ? await (await import('./driver-sandbox.js')).driverSandbox(users, tree, commands)
    : undefined;
  const kept = sandbox ? [...ofLfs, ...twins] : ofLfs;
  if (!kept.length) return undefined;
  return {
    // Unlike -c, this takes a name with `=` in it.
    flags: kept.map(([key], at) => `--config-env=${key}=LIZA_DRIVER_${at}`),
    env: {
      ...Object.fromEntries(kept.map(([, value], at) => [`LIZA_DRIVER_${at}`, value])),
      LIZA_SANDBOX_WORDS: sandbox?.words.map(shellWord).join(' ') ?? '',
      LIZA_LFS_FOLDER: join(users.commonDir, 'liza/empty'),
      LIZA_LFS_GIT_DIR: git.env.LIZA_LFS_GIT_DIR ?? (startsInOurs ? users.commonDir : users.gitDir),
    },
    scratch: sandbox?.scratch,
  };
}
