import { z } from 'zod';
import { duration } from '../duration.js';
import { list, matching, name, named, oneOf, section, text } from '../fields.js';
import { exactText, scalar, wholeNumber, yesOrNo } from '../fields.js';
import { isMapping } from '../../yaml/values.js';

const slug = matching(/^[a-z0-9]+(-[a-z0-9]+)*$/, 'a kebab-case slug, such as code-fix');
const names = list(text).optional();

const role = section({
  type: oneOf('doer', 'reviewer', 'orchestrator'),
  'display-name': exactText.optional(),
  description: exactText.optional(),
  'max-instances': wholeNumber(0).optional(),
  timeouts: section({
    execution: duration.optional(),
    'poll-interval': duration.optional(),
    'max-wait': duration.optional(),
  }),
  'allowed-operations': names,
  'context-sections': names,
  skills: names,
  'mandatory-docs': names,
  'prompt-file': text.optional(),
});

const policy = {
  quorum: wholeNumber(1).optional(),
  'provider-diversity': oneOf('preferred', 'required').optional(),
};

const rolePair = section({
  doer: name,
  reviewer: name,
  'task-slug': slug.optional(),
  'decomposition-root': yesOrNo.optional(),
  'decomposition-output-ref': oneOf('spec_ref', 'epic_ref', 'plan_ref', 'arch_ref').optional(),
  'review-policy': section({
    ...policy,
    'significant-change': section(policy),
    'architecture-impact': section(policy),
  }),
  states: section({
    initial: name,
    executing: name,
    submitted: name,
    reviewing: name,
    approved: name,
    rejected: name,
    'partially-approved': name.optional(),
    'reviewing-2': name.optional(),
    clean: name.optional(),
  }),
});

const join = scalar('all, any, or a number for at least that many', (value) => {
  const word = value.toLowerCase();
  if (word === 'all') return word;
  const least = word === 'any' ? '1' : /^(?:at[ -]least[ -])?([1-9]\d{0,3})$/.exec(word)?.[1];
  return least === undefined ? undefined : Number(least);
});

const transition = section({
  name,
  from: text,
  to: text,
  trigger: oneOf('manual', 'auto'),
  cardinality: oneOf('per-subtask', 'one-to-one', 'many-to-one'),
  'task-slug': slug.optional(),
  when: oneOf('scope-decomposition', 'coding-allocation').optional(),
  join: join.optional(),
  'on-abandoned': oneOf('skip', 'ask', 'cancel').optional(),
});

const pipeline = section({
  roles: named(role),
  'role-pairs': named(rolePair),
  'sub-pipelines': named(
    section({ steps: list(name), transitions: list(transition).default([]) }),
  ).default({}),
  'pipeline-transitions': list(transition).default([]),
  'entry-points': named(text).default({}),
});

/** Early files give a role only its display name. Its place in a pair then tells its type. */
function withWholeRoles(written: unknown): unknown {
  if (!isMapping(written) || !isMapping(written.roles)) return written;
  const pairs = isMapping(written['role-pairs']) ? Object.values(written['role-pairs']) : [];
  const typeOf = (role: string): string | undefined =>
    ['doer', 'reviewer'].find((type) =>
      pairs.some((pair) => isMapping(pair) && pair[type] === role),
    ) ?? (role === 'orchestrator' ? role : undefined);
  const roles = Object.entries(written.roles).map(([role, value]): [string, unknown] => [
    role,
    typeof value === 'string' ? { type: typeOf(role), 'display-name': value } : value,
  ]);
  return { ...written, roles: Object.fromEntries(roles) };
}

export const PipelineFile = section({ pipeline: z.preprocess(withWholeRoles, pipeline) });

/** A pipeline under the file's own key names, with durations in milliseconds. */
export type Pipeline = z.output<typeof pipeline>;
export type PairDefinition = z.output<typeof rolePair>;
export type Transition = z.output<typeof transition>;

/** The most approvals that any change in this pair can need. */
export function highestQuorum({ 'review-policy': policy }: PairDefinition): number {
  const levels = [policy, policy['significant-change'], policy['architecture-impact']];
  return Math.max(...levels.map(({ quorum = 1 }) => quorum));
}
