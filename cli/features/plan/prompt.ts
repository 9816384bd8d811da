import { LIMITS, writtenForm } from '../../../domain/plans/answers.js';
import { MOST_ISSUES } from '../../../domain/plans/issues.js';
import type { Plan } from '../../../domain/plans/plan.js';
import {
  clipped,
  fenced,
  fill,
  joined,
  paragraphs,
  titled,
  type PromptPart,
} from '../../../domain/prompt-text.js';
import { folderOf } from '../../../adapters/project/membership.js';
import type { RepoContext } from '../../../adapters/project/repo-context.js';
import { contractTable } from '../../../adapters/system/contracts.js';

type Passage = 'frame' | 'ticket' | 'repos' | 'clarify' | 'split' | 'revise' | 'refused';

const REFUSED_BYTES = 30_000;

const passages = contractTable<Record<Passage, string>>('planning.yaml');
const limits = Object.fromEntries(
  Object.entries({ ...LIMITS, issues: MOST_ISSUES }).map(([name, most]) => [name, String(most)]),
);
const passage = (name: Passage): string => fill(passages()[name], limits);
const quoting = (title: string, text: PromptPart): PromptPart =>
  titled(title, text && fenced(text));

/** Every run starts afresh, so each is told all that has been said. */
export function planningPrompt({ project, settings }: RepoContext, plan: Plan): string {
  const { parent, issues, refused } = plan;
  const repos = plan.repos.map((route) => `- ${route.name}: ${folderOf(project.root, route)}`);
  const said = plan.rounds
    .flat()
    .map(({ question, answer }) =>
      question ? `You asked: ${question}\nAnswer: ${answer || '(none)'}` : `Correction: ${answer}`,
    );
  const earlier = issues.length > 0 && JSON.stringify(issues.map(writtenForm), null, 1);
  return joined([
    passage('frame'),
    titled("# This project's guardrails", settings.houseRules?.guardrails),
    titled(passage('repos'), repos.join('\n')),
    quoting("# The person's goal", plan.goal),
    quoting(passage('ticket'), parent && paragraphs([parent.title, parent.body])),
    quoting('# What the person has told you since', paragraphs(said)),
    quoting('# The goal as you last restated it', plan.understanding),
    quoting(passage('revise'), earlier),
    quoting('# Their feedback, the latest last', paragraphs(plan.feedback)),
    passage(plan.stage === 'clarifying' ? 'clarify' : 'split'),
    quoting(
      passage('refused'),
      refused && paragraphs([refused.reason, clipped(refused.output, REFUSED_BYTES)]),
    ),
  ]);
}
