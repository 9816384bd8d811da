import { posix } from 'node:path';
import type { LessonSubject } from '../../domain/memory/lesson.js';
import { flattened, identifiersOf, pathsIn, wordsOf } from '../../domain/memory/terms.js';
import { matcherOf } from '../../domain/engine/project/scope.js';
import type { Git } from '../git/git.js';
import { capture } from '../system/capture.js';
import { neutralEnvironment } from '../system/environment.js';

const MOST_WORDS = 12;
const MOST_IDENTIFIERS = 6;
const MOST_SCOPES = 20;
const MOST_SEARCHED = 1000;
const SEARCH = { timeoutMs: 2000, enoughBytes: 4 * 1024 * 1024 };
const MOST_NAMED = 6;

const POINTS = { named: 10, identifier: 4, inName: 3, inScope: 2, inFolder: 1, inText: 1 };
const CLEARLY_RELATED = 3;
/** A word in more files than this, and in more than a tenth of all, points to none of them. */
const FEW = 8;
const MANY = 60;

const NOT_WORTH_READING =
  /(^|\/)(node_modules|vendor|third_party|dist|\.liza)\/|[.-]lock(\.json|\.yaml|b)?$|\.(sum|map|min\.\w+|snap|svg|png|jpe?g|gif|ico|pdf|woff2?)$/;

/** For each term, the files that hold it: as many as git finds within the limits. */
async function search(git: Git, commit: string, terms: string[], paths: string[] = []) {
  const found = new Map<string, Set<string>>();
  if (!terms.length) return found;
  const flags = '-I -i -F -o -z -m 40 --no-color --no-line-number --no-column --no-textconv';
  const grep = ['grep', ...flags.split(' '), '--no-recurse-submodules', '-f', '-', commit];
  const { stdout } = await capture(
    'git',
    ['-C', git.cwd, '-c', 'core.fsmonitor=false', '--literal-pathspecs', ...grep, '--', ...paths],
    {
      ...SEARCH,
      input: `${terms.join('\n')}\n`,
      env: { ...neutralEnvironment(), LC_ALL: 'C', GIT_NO_LAZY_FETCH: '1' },
    },
  );
  for (const line of stdout.split('\n')) {
    const [name = '', match = ''] = line.split('\0');
    const term = match.toLowerCase();
    found.set(term, (found.get(term) ?? new Set<string>()).add(name.slice(commit.length + 1)));
  }
  return found;
}

class Ranking {
  private readonly points = new Map<string, number>();

  constructor(readonly paths: string[]) {}

  award(paths: Iterable<string>, points: number): void {
    for (const path of paths) this.points.set(path, this.pointsOf(path) + points);
  }

  awardIfRare(paths: string[], points: number, among = this.paths.length): void {
    if (paths.length <= Math.min(MANY, Math.max(FEW, among / 10))) this.award(paths, points);
  }

  pointsOf(path: string): number {
    return this.points.get(path) ?? 0;
  }

  best(): string[] {
    const scored = this.paths.filter((path) => this.points.has(path));
    return scored.sort((a, b) => this.pointsOf(b) - this.pointsOf(a) || a.length - b.length);
  }
}

function rankPaths(ranking: Ranking, { text, files }: LessonSubject, words: string[]): void {
  const { paths } = ranking;
  for (const name of new Set([...pathsIn(text), ...files].slice(0, MOST_SCOPES))) {
    const ending = `/${name}`;
    const named = paths.filter((path) => path === name || path.endsWith(ending));
    ranking.awardIfRare(named, POINTS.named, 0);
  }
  const scope = files.slice(0, MOST_SCOPES).map(matcherOf);
  const inScope = paths.filter((path) => scope.some((matches) => matches(path)));
  if (inScope.length < paths.length / 2) ranking.award(inScope, POINTS.inScope);

  const lowered = paths.map((path) => path.toLowerCase());
  for (const word of words) {
    const holders = paths.filter((_, at) => lowered[at]?.includes(word));
    const holding = (part: (path: string) => string): string[] =>
      holders.length > MOST_SEARCHED
        ? []
        : holders.filter((path) => wordsOf(part(path)).includes(word));
    ranking.awardIfRare(holding(nameOf), POINTS.inName);
    ranking.awardIfRare(holding(folderOf), POINTS.inFolder);
  }
}

const nameOf = (path: string): string => posix.parse(path).name;
const folderOf = (path: string): string => posix.dirname(path);

/** The files of `commit` that a task is clearly about, the likeliest first. Often there are none. */
export async function relatedFiles(
  git: Git,
  commit: string,
  subject: LessonSubject,
): Promise<string[]> {
  const words = wordsOf(subject.text).slice(0, MOST_WORDS);
  const identifiers = identifiersOf(subject.text).slice(0, MOST_IDENTIFIERS);
  if (
    !words.length &&
    !identifiers.length &&
    !subject.files.length &&
    !pathsIn(subject.text).length
  )
    return [];
  const all = await git.list(['ls-tree', '-r', '-z', '--name-only', '--full-tree', commit]);
  const ranking = new Ranking(all.filter((path) => !NOT_WORTH_READING.test(path)));
  rankPaths(ranking, subject, words);

  // In a large tree, only an identifier is worth a search of every file.
  const likely = all.length > MOST_SEARCHED ? ranking.best().slice(0, MOST_SEARCHED) : undefined;
  const [byWord, byIdentifier] = await Promise.all([
    search(git, commit, likely?.length === 0 ? [] : words, likely),
    search(git, commit, identifiers),
  ]);
  for (const paths of byWord.values()) {
    ranking.awardIfRare([...paths], POINTS.inText, likely?.length);
  }
  for (const paths of byIdentifier.values()) ranking.awardIfRare([...paths], POINTS.identifier);

  const best = ranking.best().slice(0, MOST_NAMED);
  const least = Math.max(CLEARLY_RELATED, ranking.pointsOf(best[0] ?? '') / 4);
  return best.filter((path) => ranking.pointsOf(path) >= least && flattened(path) === path);
}
