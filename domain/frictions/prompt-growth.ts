import { seenIn, type Detector, type Friction, type RunFacts } from './finding.js';
import { figure, groupsOf, median } from './measures.js';

const WINDOW = 3;
const TIMES_FIRST = 1.5;
const LEAST_GROWTH = 4000;

interface Growth {
  role: string;
  from: number;
  to: number;
  first: RunFacts;
  last: RunFacts;
  grown: RunFacts[];
}

/** It goes by the smallest of the latest, so that one long task is no growth. */
function growths(runs: RunFacts[], unit: 'bytes' | 'tokens'): Growth[] {
  const sizeOf = (run: RunFacts): number => run.opening?.[unit] ?? 0;
  const kindOf = ({ role, provider, model }: RunFacts): string =>
    unit === 'bytes' ? role : `${role} ${provider} ${model}`;
  return groupsOf(runs.filter(sizeOf), kindOf).flatMap((peers) => {
    const [early, late] = [peers.slice(0, WINDOW), peers.slice(WINDOW).slice(-WINDOW)];
    const [from, to] = [median(early.map(sizeOf)), Math.min(...late.map(sizeOf))];
    const isGrown = (size: number): boolean =>
      size >= TIMES_FIRST * from && size - from >= LEAST_GROWTH;
    const first = early.find((run) => sizeOf(run) === from);
    const last = late.find((run) => sizeOf(run) === to);
    if (!first || !last || late.length < WINDOW || !isGrown(to)) return [];
    const grown = peers.slice(WINDOW).filter((run) => isGrown(sizeOf(run)));
    return { role: first.role, from, to, first, last, grown };
  });
}

function mostGrownSection({ first, last }: Growth): string {
  const before = new Map(first.opening?.sections);
  const [most] = (last.opening?.sections ?? [])
    .map(([heading, bytes]) => ({ heading, added: bytes - (before.get(heading) ?? 0) }))
    .sort((a, b) => b.added - a.added);
  return most ? `"${most.heading}" grew most, by ${figure(most.added)} bytes.` : '';
}

const ofPrompt = (growth: Growth): Friction => ({
  kind: 'prompt-growth',
  title: `The prompt of ${growth.role} grew from ${figure(growth.from)} to ${figure(growth.to)} bytes`,
  ...seenIn(growth.grown),
  excerpt: mostGrownSection(growth),
  remedy: `Trim what feeds that part: the tasks' text, the role's prompt-file or GUARDRAILS.md. liza recall ${growth.last.task} --run 1 shows a whole prompt.`,
});

const ofRequest = ({ role, from, to, last, grown }: Growth): Friction => ({
  kind: 'prompt-growth',
  title: `What ${last.provider} adds to the prompt of ${role} grew from about ${figure(from)} to ${figure(to)} tokens`,
  ...seenIn(grown),
  excerpt: `${last.task}, step ${last.step}: the first request held about ${figure(to)} tokens beside Liza's prompt.`,
  remedy: `Trim what ${last.provider} loads by itself: its instruction files, skills, plugins and MCP servers.`,
});

export const promptGrowth: Detector = (runs) => [
  ...growths(runs, 'bytes').map(ofPrompt),
  ...growths(runs, 'tokens').map(ofRequest),
];
