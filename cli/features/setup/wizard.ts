import { providerNamed } from '../../../adapters/providers/index.js';
import { recognizedProgram } from '../../../adapters/providers/installed.js';
import { holdsOwnText, instructionsOf } from './activate.js';
import { destinationOf, withTilde } from './disk.js';
import { isInTheWay } from './go-liza.js';
import { goLizaHere, type SetupRequest } from './plan-setup.js';
import { activationOf, CLI_NAMES, type CliName, type Existing } from './targets.js';
import { LizaError } from '../../../domain/engine/errors.js';
import { clisIn, type SetupFlags } from './flags.js';
import { mayAsk, Questions } from '../../output/questions.js';
import { askTracker, type TrackerChoice } from './tracker.js';

export const MODES = ['pairing', 'multi-agent', 'both'] as const;
export type WizardMode = (typeof MODES)[number];

export interface Answers extends SetupRequest {
  mode: WizardMode;
  clis: CliName[];
  tracker?: TrackerChoice;
}

async function installedClis(root: string): Promise<CliName[]> {
  const found = await Promise.all(
    CLI_NAMES.map((cli) => recognizedProgram(providerNamed(cli, {}), root)),
  );
  return CLI_NAMES.filter((_, at) => found[at]);
}

async function askClis(ask: Questions, mode: WizardMode, root: string): Promise<CliName[]> {
  const installed = await installedClis(root);
  const choices = CLI_NAMES.map((cli): [CliName, string] => [
    cli,
    installed.includes(cli) ? 'installed' : '',
  ]);
  if (mode !== 'multi-agent') return ask.some('Which CLIs do you pair with?', choices, installed);
  const question = 'Which CLI writes, and which reviews? Name one for both, or two.';
  return ask.some(question, choices, installed.slice(0, 2), 2);
}

async function askExisting(
  ask: Questions,
  clis: CliName[],
  root: string,
): Promise<Existing | undefined> {
  const files = clis
    .flatMap((cli) => instructionsOf(activationOf(cli, root)) ?? [])
    .filter((path) => holdsOwnText(path) && !destinationOf(path)?.endsWith('/CORE.md'));
  if (!files.length) return undefined;
  return ask.one<Existing>(
    `You have instructions of your own in ${files.map(withTilde).join(', ')}.`,
    [
      ['merge', 'Add the contract at the end, between two marker lines'],
      ['leave', 'Do not touch them'],
    ],
  );
}

/** Declining ends as it does with no terminal: in a message that names the flag. */
export async function askGoLiza(ask: Questions, root?: string): Promise<boolean> {
  if (!isInTheWay(await goLizaHere(root))) return false;
  const answer = await ask.one('The Go Liza is set up here, under the same names.', [
    ['stop', 'Change nothing'],
    ['move', 'Move it aside. liza setup --remove puts it back'],
  ]);
  return answer === 'move';
}

/** Takes each answer from its flag, else from the person, else from what is installed. */
export async function answersFor(
  flags: SetupFlags,
  root: string,
  given: WizardMode | undefined,
  lacksTracker: () => Promise<boolean>,
): Promise<Answers> {
  const ask = mayAsk(flags) ? new Questions() : undefined;
  try {
    const mode =
      given ??
      (await ask?.one<WizardMode>('How do you want to work with agents here?', [
        ['pairing', 'You and one agent, which asks before it changes anything'],
        ['multi-agent', "Agents write and review each other's work, unattended"],
        ['both', ''],
      ])) ??
      'multi-agent';
    let clis = clisIn(flags);
    const isAsked = ask && !clis.length && !(given === 'multi-agent');
    if (isAsked) clis = await askClis(ask, mode, root);
    const asksTracker = ask && !given && mode !== 'pairing' && (await lacksTracker());
    const tracker = asksTracker ? await askTracker(ask, root) : undefined;
    if (mode === 'multi-agent') return { mode, clis, tracker };

    if (!clis.length) clis = await installedClis(root);
    if (!clis.length) {
      throw new LizaError('usage', 'No agent CLI was found. Name one, as in: liza init --claude');
    }
    const moveGoLiza = flags['move-go-liza'] || (ask && (await askGoLiza(ask, root)));
    const existing = flags.existing ?? (isAsked ? await askExisting(ask, clis, root) : undefined);
    return { mode, clis, root, existing, moveGoLiza, tracker };
  } finally {
    ask?.close();
  }
}
