import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { earlyCheckFile, type PackingTerms } from '../../adapters/mailbox/early-check.js';

// With an index and objects of its own, it changes nothing, and works where .git is read-only.
const SCRIPT = `set -e
merged= scratch=$1 left_out=$2 base=$3 pack=$4
mkdir -p "$scratch"
dirs=$(git rev-parse --path-format=absolute --git-dir --git-common-dir)
own=\${dirs%%"\n"*} common=\${dirs#*"\n"}
cp -p "$own/index" "$scratch/index"
export GIT_INDEX_FILE="$scratch/index" GIT_OBJECT_DIRECTORY="$scratch"
mkdir -p "$scratch/info" && printf '%s\\n' "$common/objects" >"$scratch/info/alternates"
git -c core.excludesFile="$left_out" add --all
[ ! -f "$own/MERGE_HEAD" ] || merged='-p MERGE_HEAD'
commit=$(git commit-tree --no-gpg-sign -m Snapshot -p HEAD $merged "$(git write-tree)")
printf '%s\\n^%s\\n' "$commit" "$base" | git pack-objects -q --revs --window=0 --stdout >"$pack"
echo "$commit"`;

const IDENTITY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((who) => [
    [`GIT_${who}_NAME`, 'Liza'],
    [`GIT_${who}_EMAIL`, 'liza@localhost'],
  ]),
);
const PATIENCE_MS = 20_000;

/** Leaves the worktree's files in the mailbox, and gives their commit. Undefined if it cannot. */
export function packWork(mailbox: string): string | undefined {
  const job = dirname(mailbox);
  const scratch = join(mailbox, 'packing');
  try {
    const terms = JSON.parse(readFileSync(earlyCheckFile(job, 'terms'), 'utf8')) as PackingTerms;
    const values = [
      scratch,
      earlyCheckFile(job, 'leftOut'),
      terms.base,
      earlyCheckFile(job, 'pack'),
    ];
    const { status, stdout } = spawnSync('/bin/sh', ['-c', SCRIPT, 'sh', ...values], {
      cwd: terms.worktree,
      env: { ...process.env, ...IDENTITY, GIT_TRACE2_EVENT: '0' },
      encoding: 'utf8',
      timeout: PATIENCE_MS,
    });
    rmSync(scratch, { recursive: true, force: true });
    return status === 0 ? stdout.trim() : undefined;
  } catch {
    // The submission stands without it.
    return undefined;
  }
}
