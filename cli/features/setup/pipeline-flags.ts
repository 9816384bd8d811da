import type { Interfaces } from '@oclif/core';
import { TRACKERS } from '../../../domain/tickets/settings.js';
import { listFlag, switchFlag, textFlag } from '../../shared/flags.js';

export const DEFAULT_SPEC = 'specs/vision.md';

const ofTracker = (helpValue: string, summary: string): Interfaces.OptionFlag<string | undefined> =>
  textFlag(helpValue, summary, { dependsOn: ['tracker'], helpGroup: 'TRACKER' });

const repositoryFlags = {
  config: textFlag('FILE', 'A pipeline file to use.'),
  pipeline: textFlag(
    'NAME',
    'One of liza pipeline list. The default is full with a goal, else pair.',
    { exclusive: ['config'] },
  ),
  with: listFlag('NAMES', 'An addition to it, from the same list.', { exclusive: ['config'] }),
  branch: textFlag('BRANCH', 'The integration branch.'),
  'post-worktree-cmd': textFlag('COMMAND', 'The command that sets up a checkout.'),
  'copy-worktree-env-files': switchFlag('Copy .env files to checkouts.'),
  'default-cli': textFlag('PROVIDER', 'The provider for both roles.'),
  'default-doer-cli': textFlag('PROVIDER', "The doer's provider."),
  'default-reviewer-cli': textFlag('PROVIDER', "The reviewer's provider."),
  'auto-resume': switchFlag('Pass checkpoints without you.'),
  'no-follow-up': switchFlag("Stop at the end of the goal's first sub-pipeline."),
  spec: textFlag('FILE', `The goal's committed document. The default is ${DEFAULT_SPEC}.`),
  'entry-point': textFlag('NAME', 'Where in the pipeline the goal starts.'),
};

export const needsRepository = (flags: object): boolean =>
  Object.keys(repositoryFlags).some((name) => name in flags);

/** The flags of `liza init` that ask for multi-agent work. */
export const pipelineFlags = {
  ...repositoryFlags,
  'from-lisa': switchFlag(
    'Convert .lisa/config.yaml. That is the default where Liza has no config yet.',
    { allowNo: true },
  ),
  tracker: textFlag('KIND', `Take tickets from ${TRACKERS.join(', ')}.`, { helpGroup: 'TRACKER' }),
  scope: ofTracker(
    'TEXT',
    "The repository, team, board, workspace or project key. The default is the git remote's.",
  ),
  project: ofTracker('NAME', 'The project, in Linear or Plane.'),
  url: ofTracker('URL', 'The address of a server of your own.'),
  label: ofTracker('NAME', 'The label of the tickets to take. The default is ready.'),
};

export type PipelineFlags = Interfaces.InferredFlags<typeof pipelineFlags>;
