import type { Pattern } from '../engine/pipeline/control.js';
import { listSome } from '../engine/text.js';

const ADVICE: Record<string, string> = {
  retry_cluster: 'One error keeps stopping agents. Mend its cause once, in a task of its own.',
  debt_accumulation:
    'Agents cut corners to finish. Narrow the tasks, or add some that pay the debt.',
  assumption_cascade: 'The spec rests on something that is not so. Correct it, and plan again.',
  workaround_pattern: 'Tasks bend around one obstacle. Remove it before more is built on them.',
  spec_gap_cluster: 'That part of the spec can be read in several ways. Say which one holds.',
  external_service_outage: 'Bring the service back, or give the tasks a way to do without it.',
  provider_audit_degradation: "The provider's record of its runs has gaps. Check its CLI.",
  planning_review_churn:
    'Planner and reviewer do not agree. Read the rejections, and settle the point in the spec.',
  same_failure:
    'The cause is likely outside these tasks: a check, the set-up, the machine or the provider. ' +
    'Try `liza doctor`, and `liza explain TASK` for the whole report.',
  same_diff:
    'The doer cannot act on what it is told. Read `liza explain TASK`, then guide the task, ' +
    'split it or cancel it.',
  review_ping_pong:
    'Two demands seem to exclude each other. Decide which one holds, and say so in the spec or ' +
    'with `liza add-human-note`.',
  spend_without_merge:
    'The tasks may be too large, or impossible to prove. If this pace is right for the project, ' +
    'raise `breaker.runs_without_merge` or `breaker.usd_without_merge` in .liza/config.yaml.',
};

/** Agents wrote some of this text, and it must not become a link, an image or a tag. */
const plain = (text: string): string => text.replace(/[\\`*<[]/g, '\\$&');

const sectionOf = ({ name, severity, response, summary, tasks, evidence }: Pattern): string[] => [
  `## ${name} (${severity}, ${response})`,
  plain(summary),
  tasks.length ? `Tasks: ${plain(listSome(tasks, 20))}` : '',
  evidence.map((line) => `    ${line}`).join('\n'),
  ADVICE[name] ?? '',
];

/** The text of `.liza/circuit_breaker_report.md`. */
export const breakerReport = (patterns: Pattern[], time: string): string =>
  [
    '# Circuit breaker report',
    `At ${time} Liza found signs that more runs would not help. No work is lost.`,
    ...patterns.flatMap(sectionOf),
    '## To go on',
    'Mend the cause, then run `liza resume`. The evidence above will not trip the breaker again.\n',
  ]
    .filter(Boolean)
    .join('\n\n');
