// What an issue of a plan becomes, in a tracker or on the board.
import { taskIdFrom } from '../input/task-id.js';
import type { TaskDraft } from '../tasks/draft.js';
import { headline } from '../engine/text.js';
import { nameOfKey } from '../tickets/reading.js';
import type { Block } from '../tickets/rich-text.js';
import { titleOf } from './issues.js';
import { writeOf, type Issue, type Plan } from './plan.js';

const GOAL_WIDTH = 600;
const SIBLINGS = 'The other parts, which are the work of others:';

/** To intake, these would name a blocker, hide the rest or add a criterion. A word joiner parts them. */
const inert = (text: string): string =>
  text.replace(
    /(?:depends|blocked)(?=\s+(?:on|by))|<(?=!--)|(?<=[-*+.)]\s+)\[(?=[ x]\])/gi,
    '$&\u2060',
  );

function lineage(plan: Plan, issue: Issue): { origin: string; siblings: string[] } {
  const { issues, parent, understanding, repos } = plan;
  const goal = understanding ?? parent?.title ?? plan.goal;
  const part = `Part ${issues.indexOf(issue) + 1} of ${issues.length}`;
  const whole = parent ? `the plan for ${nameOfKey(parent.key)}` : 'a plan';
  return {
    origin: `${part} of ${whole}, whose goal is: ${headline(goal.replace(/\s+/g, ' '), GOAL_WIDTH)}`,
    siblings: issues.flatMap((other, at) =>
      other === issue ? [] : `Part ${at + 1}: ${titleOf(other, repos)}`,
    ),
  };
}

const blockerKeys = (plan: Plan, { dependsOn }: Issue): string[] =>
  dependsOn.flatMap((id) => writeOf(plan, id).key ?? []);

/** Its blockers must have their keys. */
export function ticketBody(plan: Plan, issue: Issue): Block[] {
  const { origin, siblings } = lineage(plan, issue);
  const blockers = blockerKeys(plan, issue).map(nameOfKey);
  return [
    ...(blockers.length ? [{ text: `Depends on ${blockers.join(' and ')}` }] : []),
    { text: inert(issue.description) },
    { heading: 'Acceptance criteria' },
    { checklist: issue.criteria.map(inert) },
    { heading: 'Plan' },
    { text: inert(origin) },
    ...(siblings.length ? [{ text: SIBLINGS }, { list: siblings.map(inert) }] : []),
  ];
}

/** The token keeps it apart from any task that the plan did not add. */
export const taskIdOf = (plan: Plan, { id, title }: Issue): string =>
  `${taskIdFrom(title)}-${writeOf(plan, id).token.slice(0, 6)}`;

export function taskDraft(plan: Plan, issue: Issue): TaskDraft {
  const { origin, siblings } = lineage(plan, issue);
  const listed = (items: string[]): string => items.map((item) => `- ${item}`).join('\n');
  const others = siblings.length ? [SIBLINGS, listed(siblings)] : [];
  return {
    id: taskIdOf(plan, issue),
    description: [issue.title, issue.description, origin, ...others].join('\n\n'),
    doneWhen: listed(issue.criteria),
    priority: 1,
    dependsOn: plan.issues.flatMap((one) =>
      issue.dependsOn.includes(one.id) ? taskIdOf(plan, one) : [],
    ),
    type: 'coding',
  };
}
