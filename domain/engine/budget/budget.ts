import { count, grouped } from '../text.js';
import { dollars } from './usage.js';
import { MEASURES, type Measure } from './spend.js';

export const SHARED_SCOPES = ['sprint', 'day', 'project'] as const;
const SCOPES = ['run', 'task', ...SHARED_SCOPES] as const;
export type Scope = (typeof SCOPES)[number];

type Key = `${Scope}${Capitalize<Measure>}`;

export type Budget = Partial<Record<Key, number>> & {
  /** The config says `project_usd: none`. */
  hasNoDefault?: boolean;
  /** `projectUsd` is Liza's own. */
  isDefault?: boolean;
};

const DEFAULT_PROJECT_USD = 50;

const SUFFIXES: Record<Measure, string> = {
  usd: 'usd',
  tokens: 'tokens',
  timeMs: 'time',
  toolCalls: 'tool_calls',
  runs: 'runs',
};

/** One of the things that a budget can limit. `name` is its key in the config. */
export interface BudgetLine {
  scope: Scope;
  measure: Measure;
  key: Key;
  name: string;
}

export const lineOf = (scope: Scope, measure: Measure): BudgetLine => ({
  scope,
  measure,
  key: `${scope}${measure.charAt(0).toUpperCase()}${measure.slice(1)}` as Key,
  name: `${scope}_${SUFFIXES[measure]}`,
});

export const LINES = SCOPES.flatMap((scope) =>
  MEASURES.filter((measure) => scope !== 'run' || measure !== 'runs').map((measure) =>
    lineOf(scope, measure),
  ),
);

export type Cap = BudgetLine & { limit: number };

export const capsOf = (budget: Budget, scopes: readonly Scope[] = SCOPES): Cap[] =>
  LINES.flatMap((line) => {
    const limit = budget[line.key];
    return limit !== undefined && scopes.includes(line.scope) ? { ...line, limit } : [];
  });

/** Nobody is to leave Liza running with no end to what it may cost, unless they say so. */
export function withDefaultCap({ hasNoDefault, ...budget }: Budget): Budget {
  const isCapped = capsOf(budget, SHARED_SCOPES).some(({ measure }) => measure === 'usd');
  return isCapped || hasNoDefault
    ? budget
    : { ...budget, projectUsd: DEFAULT_PROJECT_USD, isDefault: true };
}

export const flagOf = ({ name }: BudgetLine): string => name.replaceAll('_', '-');

function duration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  const parts = {
    h: Math.floor(seconds / 3600),
    m: Math.floor(seconds / 60) % 60,
    s: seconds % 60,
  };
  const words = Object.entries(parts).map(([unit, amount]) => (amount ? `${amount}${unit}` : ''));
  return words.join('') || '0s';
}

export function amountOf(measure: Measure, value: number): string {
  if (measure === 'usd') return dollars(value);
  if (measure === 'timeMs') return duration(value);
  if (measure === 'tokens') return `${grouped(value)} tokens`;
  return count(Math.round(value), measure === 'runs' ? 'run' : 'tool call');
}
