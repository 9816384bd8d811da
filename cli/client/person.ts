import { Git } from '../../adapters/git/git.js';
import type { Declaration } from '../../domain/review/gates.js';
import type { Place } from '../shared/base.js';
import { textFlag } from '../shared/flags.js';

export const changedByFlag = textFlag(
  'NAME',
  "Who decided, for the record. The default is git's user.name.",
);

export const personAt = async ({ project, changedBy }: Place): Promise<string> =>
  changedBy || (await new Git(project.root).lookUp(['config', 'user.name'])) || 'a person';

export const tddWaiverFlag = textFlag(
  'WHY',
  'Why no test can show the change, for the reviewer to accept.',
);

/** The JSON of what a person declares with that flag. */
export function waiverOf(why?: string): string | undefined {
  const reason = why?.trim();
  if (!reason) return undefined;
  return JSON.stringify([{ kind: 'waiver', subject: '', reason }] satisfies Declaration[]);
}
