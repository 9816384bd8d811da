import { seenIn, type Detector, type Friction, type RunFacts } from './finding.js';
import { figure, groupsOf, median, tokensOf } from './measures.js';
import { repeats } from './repeats.js';

const FEWEST_RUNS = 2;
const FEWEST_MEASURED = 3;
const LEAST_RISE_TOKENS = 10_000;

interface Sides {
  before: RunFacts[];
  after: RunFacts[];
}
type Symptom = Pick<Friction, 'title' | 'runs' | 'excerpt'>;

/** Only the last change: what an earlier one broke has been mended or is now the usual. */
function aroundLastChange(runs: RunFacts[]): Sides {
  const change = runs.findLastIndex(({ version }) => version !== runs.at(-1)?.version);
  return {
    before: runs.slice(0, change + 1).filter(({ version }) => version === runs[change]?.version),
    after: runs.slice(change + 1),
  };
}

const isCommon = (some: RunFacts[], all: RunFacts[]): boolean =>
  some.length >= FEWEST_RUNS && 2 * some.length >= all.length;

/** An outage, a limit or a lapsed login is no fault of the version, and has an outcome of its own. */
const isBroken = ({ outcome, isOrchestration }: RunFacts): boolean =>
  outcome === 'failed' || (outcome === 'silent' && !isOrchestration);

function breakage({ before, after }: Sides): Symptom[] {
  const [was, is] = [before.filter(isBroken), after.filter(isBroken)];
  if (!isCommon(is, after) || is.length / after.length <= (2 * was.length) / before.length)
    return [];
  const title = `${is.length} of ${after.length} runs failed or gave no report, against ${was.length} of ${before.length} before`;
  return [{ title, runs: is, excerpt: is.at(-1)?.lastWords ?? '' }];
}

function newTroubles({ before, after }: Sides): Symptom[] {
  const old = new Set(before.flatMap(({ sightings }) => sightings.map(({ key }) => key)));
  return repeats(after)
    .filter(
      ({ kind, key, runs }) => kind !== 'token-heavy' && !old.has(key) && isCommon(runs, after),
    )
    .map(({ title, runs, excerpt }) => ({ title: `this is new: ${title}`, runs, excerpt }));
}

function tokenRises({ before, after }: Sides): Symptom[] {
  const kindOf = ({ role, model }: RunFacts): string => `${role} ${model}`;
  return groupsOf(after.filter(tokensOf), kindOf).flatMap((runs) => {
    const [first] = runs;
    const earlier = before.filter((run) => first && tokensOf(run) && kindOf(run) === kindOf(first));
    if (!first || Math.min(runs.length, earlier.length) < FEWEST_MEASURED) return [];
    const [from, to] = [median(earlier.map(tokensOf)), median(runs.map(tokensOf))];
    if (to < 2 * from || to - from < LEAST_RISE_TOKENS) return [];
    const excerpt = `The median run used ${figure(from)} tokens, and now uses ${figure(to)}.`;
    return { title: `${first.role} uses at least twice the tokens`, runs, excerpt };
  });
}

export const regressions: Detector = (runs) =>
  groupsOf(
    runs.filter(({ version }) => version),
    ({ provider }) => provider,
  ).flatMap((ofOneCli) => {
    const sides = aroundLastChange(ofOneCli);
    const [[old], [now]] = [sides.before, sides.after];
    if (!old || !now || sides.before.length < FEWEST_RUNS) return [];
    const { provider } = now;
    return [breakage, newTroubles, tokenRises]
      .flatMap((symptomsOf) => symptomsOf(sides))
      .map(({ title, runs: affected, excerpt }): Friction => ({
        kind: 'regression',
        title: `Since ${provider} went from ${old.version} to ${now.version}, ${title}`,
        ...seenIn(affected),
        excerpt,
        remedy: `Run liza providers test ${provider}. Go back to ${provider} ${old.version} and turn its automatic updates off, or name another provider under agents.`,
      }));
  });
