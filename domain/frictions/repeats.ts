import { seenIn, type Friction, type RunFacts } from './finding.js';
import { groupsOf } from './measures.js';

/** The troubles of tool calls that came often enough, each with its key. */
export function repeats(runs: RunFacts[]): (Friction & { key: string })[] {
  const all = runs.flatMap((run) => run.sightings.map((sighting) => ({ run, sighting })));
  return groupsOf(all, ({ sighting }) => sighting.key).flatMap((same) => {
    const latest = same.at(-1)?.sighting;
    const count = same.reduce((sum, { sighting }) => sum + sighting.times, 0);
    const seen = { ...seenIn([...new Set(same.map(({ run }) => run))]), count };
    if (!latest || count < latest.least.times || seen.tasks.length < latest.least.tasks) return [];
    const { kind, key, title, excerpt, remedy } = latest;
    return { kind, key, title, ...seen, excerpt, remedy };
  });
}
