import { mergeFrom } from './commits.js';
import { type Ground, pick, take } from './common-ground.js';
import type { Git } from './git.js';
import { linesOf, readCommits, REVERTS_TRAILER, taskOf, trailers, withFiles } from './history.js';
import type { Lines, CommitWithFiles } from './history.js';

// The user's branch has had a piece of integration's work if, at one of its commits, merging that
// piece would have changed nothing. Later edits and reverts then count as the user's own changes.
// Only that trial merge, or the commit's own word, decides: the rest spares hopeless trials.

interface Candidate extends CommitWithFiles {
  /** Undefined when it changes only files that the user's branch never touched. */
  lines?: Lines;
  /** The lines that a copy of it must add. */
  needs: string[];
  /** Those that no later commit removes, so that a copy of any descendant must add them too. */
  lasting: string[];
}

const evidenceIn = ({ added, removed, blobs }: Lines): string[] => [...added, ...removed, ...blobs];

/** A sync, or a merge into a task's branch: its change is other commits' work. */
const isOthersWork = (step: CommitWithFiles): boolean => step.parents.length > 1 && !taskOf(step);

async function describe(
  git: Git,
  steps: CommitWithFiles[],
  inReach: (step: CommitWithFiles) => boolean,
) {
  const removed = new Set<string>();
  const described = [];
  for (const step of steps) {
    const lines = inReach(step) ? await linesOf(git, step) : undefined;
    for (const line of lines?.removed ?? []) removed.add(line);
    const added = lines && !isOthersWork(step) ? [...lines.added] : [];
    described.push({ ...step, lines, needs: added.filter((line) => !removed.has(line)) });
  }
  return described.map((candidate): Candidate => ({
    ...candidate,
    lasting: candidate.needs.filter((line) => !removed.has(line)),
  }));
}

/** Newest first: what a branch that added only these lines could hold whole, and could hold alone. */
function plausible(candidates: Candidate[], added: Set<string>) {
  const has = (lines: string[]): boolean => lines.every((line) => added.has(line));
  const lacking = new Set<string>();
  const whole: Candidate[] = [];
  const alone: Candidate[] = [];
  for (const candidate of candidates) {
    const { id, parents, lines, needs, lasting } = candidate;
    const fits = isOthersWork(candidate) || (lines !== undefined && has(lasting));
    if (!fits || parents.some((parent) => lacking.has(parent))) lacking.add(id);
    if (!fits || !has(needs)) continue;
    if (!lacking.has(id)) whole.unshift(candidate);
    if (!isOthersWork(candidate)) alone.unshift(candidate);
  }
  return { whole, alone };
}

/** What `copy` says of its own origin. This still holds if the user edited it as they copied. */
function claimOf(copy: CommitWithFiles, original: CommitWithFiles): 'whole' | 'alone' | undefined {
  const { message } = copy;
  const isSquash = message.includes('Squashed commit of the following:');
  if (isSquash && message.includes(`\ncommit ${original.id}`)) return 'whole';
  const isPick = message.includes(`(cherry picked from commit ${original.id})`);
  return isPick || (copy.replayed && copy.stamp === original.stamp) ? 'alone' : undefined;
}

class Search {
  /** The lines that the user's commits so far have added. */
  private readonly added = new Set<string>();
  private readonly evidence: Set<string>;

  constructor(
    private readonly git: Git,
    public ground: Ground,
    private open: Candidate[],
  ) {
    this.evidence = new Set(open.flatMap(({ lines }) => (lines ? evidenceIn(lines) : [])));
  }

  async examine(copy: CommitWithFiles): Promise<void> {
    if (!this.open.length) return;
    const lines = await linesOf(this.git, copy);
    for (const line of lines.added) this.added.add(line);
    const evidence = evidenceIn(lines);
    if (!evidence.length || evidence.some((line) => this.evidence.has(line))) {
      await this.findByContent(copy);
    }
    await this.followClaims(copy);
  }

  private async findByContent(copy: CommitWithFiles): Promise<void> {
    const isIn = async ({ tree }: Ground): Promise<boolean> => {
      const sides = { base: this.ground.tree, ours: copy.tree, theirs: tree };
      const merge = await mergeFrom(this.git, sides);
      return merge.tree === copy.tree && !merge.conflicts.length;
    };
    // A change and its revert add up to nothing, which any branch would seem to have had.
    const undone = new Set(this.open.flatMap((one) => trailers(one, REVERTS_TRAILER)));
    const reverted = this.open.filter(({ id }) => undone.has(id)).reverse();
    await this.tryEach({ whole: reverted, alone: reverted }, isIn);
    const { whole, alone } = plausible(this.open, this.added);
    // All of it is the usual case, and is tried whatever the lines suggest.
    await this.tryEach({ whole: [...this.open.slice(-1), ...whole], alone }, isIn);
  }

  private async tryEach(
    { whole, alone }: Record<'whole' | 'alone', Candidate[]>,
    isIn: (ground: Ground) => Promise<boolean>,
  ): Promise<void> {
    for (const candidate of new Set(whole)) {
      if (!this.open.includes(candidate)) continue;
      const next = await take(this.git, this.ground, candidate);
      if (next.clean && (await isIn(next))) await this.advance(next);
    }
    for (const candidate of alone) {
      const next = this.canPick(candidate) && (await pick(this.git, this.ground, candidate));
      if (next && (await isIn(next))) await this.advance(next);
    }
  }

  private async followClaims(copy: CommitWithFiles): Promise<void> {
    for (const candidate of this.open.toReversed()) {
      const claim = claimOf(copy, candidate);
      if (!claim || !this.canPick(candidate)) continue;
      const isNext = !this.open.some(({ id }) => candidate.parents.includes(id));
      if (claim === 'whole' || isNext) {
        const next = await take(this.git, this.ground, candidate);
        if (next.clean) await this.advance(next);
      } else {
        const next = await pick(this.git, this.ground, candidate);
        if (next) await this.advance(next);
      }
    }
  }

  private canPick(candidate: Candidate): boolean {
    return this.open.includes(candidate) && !this.ground.picked.includes(candidate.id);
  }

  private async advance(ground: Ground): Promise<void> {
    this.ground = ground;
    const ids = this.open.map(({ id }) => id);
    const input = [...ids, ...ground.taken.map((id) => `^${id}`), ''].join('\n');
    const left = new Set((await this.git.run(['rev-list', '--stdin'], { input })).split('\n'));
    this.open = this.open.filter(({ id }) => left.has(id));
  }
}

/** `ground` with all of `tip`'s work that `base` has had by squash, rebase or cherry-pick. */
export async function addCopiedWork(
  git: Git,
  ground: Ground,
  { tip, base }: { tip: string; base: string },
): Promise<Ground> {
  const theirs = await readCommits(git, base, `^${tip}`);
  const ours = theirs.length ? await readCommits(git, tip, '--not', base, ...ground.taken) : [];
  if (!ours.length) return ground;

  const steps = await withFiles(git, ours);
  const ourFiles = new Set(steps.flatMap(({ files }) => files));
  const copies = (await withFiles(git, theirs)).filter(({ files }) =>
    files.some((file) => ourFiles.has(file)),
  );
  if (!copies.length) return ground;

  const touched = new Set(copies.flatMap(({ files }) => files));
  const differing = new Set(await git.changedFiles(ground.tree, tip));
  const inReach = ({ files }: CommitWithFiles): boolean =>
    files.some((file) => touched.has(file)) || !files.some((file) => differing.has(file));
  const search = new Search(git, ground, await describe(git, steps, inReach));
  for (const copy of copies) await search.examine(copy);
  return search.ground;
}
