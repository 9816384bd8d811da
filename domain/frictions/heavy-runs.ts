import { count } from '../engine/text.js';
import { seenIn, type Detector, type Friction, type RunFacts } from './finding.js';
import { figure, groupsOf, median, tokensOf } from './measures.js';

const FEWEST_RUNS = 4;
const TIMES_USUAL = 4;
const FEWEST_TOKENS = 200_000;

function heavy(title: string, runs: RunFacts[]): Friction[] {
  const [worst] = runs.toSorted((a, b) => tokensOf(b) - tokensOf(a));
  if (!worst) return [];
  const { task, step, toolCalls, largestOutput: largest } = worst;
  const used = `${task}, step ${step}: ${figure(tokensOf(worst))} tokens in ${count(toolCalls, 'tool call')}.`;
  const longest =
    largest &&
    `\nIts longest output, of ${figure(largest.characters)} characters: ${largest.command}`;
  return [
    {
      kind: 'token-heavy',
      title,
      ...seenIn(runs),
      excerpt: used + (longest ?? ''),
      remedy: `See where they went with liza logs ${task} --verbose. Cut such tasks smaller, give them a scope, and cap a run with budget.run_tokens.`,
    },
  ];
}

function outliers(peers: RunFacts[]): Friction[] {
  const [first] = peers;
  if (!first || peers.length < FEWEST_RUNS) return [];
  const usual = median(peers.map(tokensOf));
  return heavy(
    `${first.role} on ${first.provider} used at least ${TIMES_USUAL} times its usual ${figure(usual)} tokens`,
    peers.filter((run) => tokensOf(run) >= TIMES_USUAL * usual && tokensOf(run) > FEWEST_TOKENS),
  );
}

export const heavyRuns: Detector = (runs) => [
  ...heavy(
    "The conversation outgrew the model's context",
    runs.filter(({ outcome }) => outcome === 'overflowed'),
  ),
  // A run that never reached the model would make every whole one look heavy.
  ...groupsOf(
    runs.filter((run) => tokensOf(run) > 0 && run.outcome !== 'overflowed'),
    ({ role, provider }) => `${role} ${provider}`,
  ).flatMap(outliers),
];
