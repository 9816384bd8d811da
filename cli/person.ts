import { Flags } from '@oclif/core';
import { Git } from '../activities/git/git.js';
import type { Place } from './base.js';

export const changedByFlag = Flags.string({
  summary: "Who decided, for the record. The default is git's user.name.",
});

export const personAt = async ({ project, changedBy }: Place): Promise<string> =>
  changedBy || (await new Git(project.root).lookUp(['config', 'user.name'])) || 'a person';
