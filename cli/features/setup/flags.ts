import { Flags, type Interfaces } from '@oclif/core';
import { switchFlag } from '../../shared/flags.js';
import { CLI_NAMES, type CliName } from './targets.js';

const cliFlags = Object.fromEntries(
  CLI_NAMES.map((cli) => [cli, switchFlag(`Use ${cli}.`, { helpGroup: 'AGENT CLI' })]),
) as Record<CliName, Interfaces.BooleanFlag<boolean>>;

/** The flags that `liza setup` and `liza init` share. */
export const setupFlags = {
  ...cliFlags,
  provider: Flags.option({ options: CLI_NAMES })({
    hidden: true,
    multiple: true,
    multipleNonGreedy: true,
  }),
  existing: Flags.option({ options: ['merge', 'leave'] as const })({
    summary: 'What to do with a CLAUDE.md or the like of your own. The default is merge.',
  }),
  'move-go-liza': switchFlag('Move the Go Liza aside, if it is set up here.'),
  'dry-run': switchFlag('Show the changes, and make none.'),
  yes: switchFlag('Ask nothing.', { char: 'y' }),
};

export type SetupFlags = Omit<Interfaces.InferredFlags<typeof setupFlags>, 'json'> & {
  json?: boolean;
  verbose?: boolean;
};

export const clisIn = (flags: SetupFlags): CliName[] =>
  CLI_NAMES.filter((cli) => flags[cli] || flags.provider?.includes(cli));
