import { Flags, type Interfaces } from '@oclif/core';
import { TRACKERS } from '../../../domain/tickets/settings.js';
import { LIST } from '../../shared/base.js';

export const DEFAULT_SPEC = 'specs/vision.md';

const ofTracker = (helpValue: string, summary: string): Interfaces.OptionFlag<string | undefined> =>
  Flags.string({ summary, helpValue, dependsOn: ['tracker'], helpGroup: 'TRACKER' });

const repositoryFlags = {
  config: Flags.string({ summary: 'A pipeline file to use.', helpValue: 'FILE' }),
  pipeline: Flags.string({
    helpValue: 'NAME',
    summary: 'One of liza pipeline list. The default is full with a goal, else pair.',
    exclusive: ['config'],
  }),
  with: Flags.string({
    summary: 'An addition to it, from the same list.',
    helpValue: 'NAMES',
    ...LIST,
    exclusive: ['config'],
  }),
  branch: Flags.string({ helpValue: 'BRANCH', summary: 'The integration branch.' }),
  'post-worktree-cmd': Flags.string({
    helpValue: 'COMMAND',
    summary: 'The command that sets up a checkout.',
  }),
  'copy-worktree-env-files': Flags.boolean({ summary: 'Copy .env files to checkouts.' }),
  'default-cli': Flags.string({ helpValue: 'PROVIDER', summary: 'The provider for both roles.' }),
  'default-doer-cli': Flags.string({ helpValue: 'PROVIDER', summary: "The doer's provider." }),
  'default-reviewer-cli': Flags.string({
    helpValue: 'PROVIDER',
    summary: "The reviewer's provider.",
  }),
  'auto-resume': Flags.boolean({ summary: 'Pass checkpoints without you.' }),
  'no-follow-up': Flags.boolean({ summary: "Stop at the end of the goal's first sub-pipeline." }),
  spec: Flags.string({
    helpValue: 'FILE',
    summary: `The goal's committed document. The default is ${DEFAULT_SPEC}.`,
  }),
  'entry-point': Flags.string({
    helpValue: 'NAME',
    summary: 'Where in the pipeline the goal starts.',
  }),
};

export const needsRepository = (flags: object): boolean =>
  Object.keys(repositoryFlags).some((name) => name in flags);

/** The flags of `liza init` that ask for multi-agent work. */
export const pipelineFlags = {
  ...repositoryFlags,
  'from-lisa': Flags.boolean({
    summary: 'Convert .lisa/config.yaml. That is the default where Liza has no config yet.',
    allowNo: true,
  }),
  tracker: Flags.string({
    summary: `Take tickets from ${TRACKERS.join(', ')}.`,
    helpValue: 'KIND',
    helpGroup: 'TRACKER',
  }),
  scope: ofTracker(
    'TEXT',
    "The repository, team, board, workspace or project key. The default is the git remote's.",
  ),
  project: ofTracker('NAME', 'The project, in Linear or Plane.'),
  url: ofTracker('URL', 'The address of a server of your own.'),
  label: ofTracker('NAME', 'The label of the tickets to take. The default is ready.'),
};

export type PipelineFlags = Interfaces.InferredFlags<typeof pipelineFlags>;
