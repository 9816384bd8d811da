import type { Size } from '../../../domain/scheduling/routing.js';

type Kind = 'review' | 'investigation' | 'visual_ui' | 'implementation';

export interface Preferences {
  preference: string[];
  kinds: Partial<Record<Kind, string>>;
  models: Record<string, Partial<Record<Size, string>>>;
}

export interface Suggestion {
  agent: string;
  model?: string;
  effort?: string;
  kind: Kind;
  size: Size;
  reason: string;
}

const KINDS: [Kind, RegExp][] = [
  ['review', /^\W*(please )?(review|audit|critique|proofread|look over)\b/i],
  [
    'investigation',
    /\b(why|investigate|diagnose|root cause|figure out|find out|flaky|intermittent\w*|trade-?offs?)\b/i,
  ],
  ['visual_ui', /\b(mock-?ups?|screenshots?|figma|wireframes?)\b|\.(png|jpe?g|webp)\b/i],
];
const SMALL =
  /\b(typos?|spelling|rename|bump|one[- ]liner?|wording|readme|changelog|lint|comment)\b/i;
const LARGE =
  /\b(migrat\w+|rewrite|redesign|architecture|across|entire|whole|from scratch|end[- ]to[- ]end)\b/i;
const DELICATE =
  /\b(security|auth(?!or\b|ors\b)\w*|payments?|billing|crypto\w*|race|concurren\w+|deadlock|data loss|migrat\w+)\b/i;

const USUAL_AGENTS: Preferences['kinds'] = {
  review: 'codex',
  investigation: 'claude',
  visual_ui: 'gemini',
};
// Only names that outlast a release. The other CLIs keep their own default.
const USUAL_MODELS: Preferences['models'] = {
  claude: { small: 'haiku', medium: 'sonnet', large: 'opus' },
};
// The dearest is never suggested.
const EFFORTS = ['low', 'medium', 'high', 'xhigh'];

function sizeOf(task: string, kind: Kind): Size {
  const words = task.split(/\s+/).length;
  const points = task.match(/^ *([-*]|\d+\.) /gm)?.length ?? 0;
  if (words > 120 || points >= 6) return 'large';
  if (SMALL.test(task) && words <= 25 && kind === 'implementation') return 'small';
  return LARGE.test(task) ? 'large' : 'medium';
}

/** `installed` gives each agent's efforts. The first is the last resort. */
export function suggest(
  task: string,
  preferences: Preferences,
  installed: Map<string, string[]>,
): Suggestion {
  const kind = KINDS.find(([, pattern]) => pattern.test(task))?.[0] ?? 'implementation';
  const size = sizeOf(task, kind);
  const wanted = [
    preferences.kinds[kind],
    ...preferences.preference,
    USUAL_AGENTS[kind],
    ...installed.keys(),
  ];
  const agent = wanted.find((name) => name && installed.has(name)) ?? '';
  if (!task.trim())
    return { agent, kind, size, reason: 'With no task, the agent keeps its own settings.' };
  const care = DELICATE.exec(task)?.[0];
  const effort = EFFORTS[['small', 'medium', 'large'].indexOf(size) + (care ? 1 : 0)];
  const what = {
    review: 'review',
    investigation: 'investigation',
    visual_ui: 'visual task',
    implementation: 'change',
  }[kind];
  return {
    ...{
      agent,
      kind,
      size,
      model: preferences.models[agent]?.[size] ?? USUAL_MODELS[agent]?.[size],
    },
    effort: installed.get(agent)?.find((known) => known === effort),
    reason: `It reads as a ${size} ${what}${care ? `, and "${care}" calls for more effort` : ''}.`,
  };
}
