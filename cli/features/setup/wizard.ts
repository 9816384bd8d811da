import { providerNamed } from '../../../adapters/providers/index.js';
import { recognizedProgram } from '../../../adapters/providers/installed.js';
import { usageError } from '../../../domain/engine/errors.js';
import { askOne, askSome, mayAsk } from '../../output/questions.js';
import { holdsOwnText, instructionsOf } from './activate.js';
import { destinationOf, withTilde } from './disk.js';
import { clisIn, type SetupFlags } from './flags.js';
import { isInTheWay } from './go-liza.js';
import { goLizaHere, type SetupRequest } from './plan-setup.js';
import { activationOf, CLI_NAMES, type CliName, type Existing } from './targets.js';
import { askTracker, type TrackerChoice } from './tracker.js';

const ABOUT = {
  pairing: 'You and one agent, which asks before it changes anything',
  'multi-agent': "Agents write and review each other's work, unattended",
  both: '',
};
export type WizardMode = keyof typeof ABOUT;
export const MODES = Object.keys(ABOUT) as WizardMode[];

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

async function askClis(mode: WizardMode, root: string): Promise<CliName[]> {
  const installed = await installedClis(root);
  const marked = CLI_NAMES.map((cli) => [cli, installed.includes(cli) ? 'installed' : '']);
  const choices = Object.fromEntries(marked) as Record<CliName, string>;
  if (mode !== 'multi-agent') return askSome('Which CLIs do you pair with?', choices, installed);
  const doer = await askOne('Which CLI writes?', choices, installed[0]);
  const other = installed.find((cli) => cli !== doer) ?? doer;
  return [...new Set([doer, await askOne('Which CLI reviews?', choices, other)])];
}

async function askExisting(clis: CliName[], root: string): Promise<Existing | undefined> {
  const files = clis
    .flatMap((cli) => instructionsOf(activationOf(cli, root)) ?? [])
    .filter((path) => holdsOwnText(path) && !destinationOf(path)?.endsWith('/CORE.md'));
  if (!files.length) return undefined;
  return askOne(`You have instructions of your own in ${files.map(withTilde).join(', ')}.`, {
    merge: 'Add the contract at the end, between two marker lines',
    leave: 'Do not touch them',
  });
}

/** Declining ends as it does with no terminal: in a message that names the flag. */
export async function askGoLiza(root?: string): Promise<boolean> {
  if (!isInTheWay(await goLizaHere(root))) return false;
  const answer = await askOne('The Go Liza is set up here, under the same names.', {
    stop: 'Change nothing',
    move: 'Move it aside. liza setup --remove puts it back',
  });
  return answer === 'move';
}

/** Takes each answer from its flag, else from the person, else from what is installed. */
export async function answersFor(
  flags: SetupFlags,
  root: string,
  given: WizardMode | undefined,
  lacksTracker: () => Promise<boolean>,
): Promise<Answers> {
  const asks = mayAsk(flags);
  const question = 'How do you want to work with agents here?';
  const mode = given ?? (asks ? await askOne(question, ABOUT) : 'multi-agent');
  let clis = clisIn(flags);
  const isAsked = asks && !clis.length && given !== 'multi-agent';
  if (isAsked) clis = await askClis(mode, root);
  const asksTracker = asks && !given && mode !== 'pairing' && (await lacksTracker());
  const tracker = asksTracker ? await askTracker(root) : undefined;
  if (mode === 'multi-agent') return { mode, clis, tracker };

  if (!clis.length) clis = await installedClis(root);
  if (!clis.length) throw usageError('No agent CLI was found. Name one, as in: liza init --claude');
  const moveGoLiza = flags['move-go-liza'] || (asks && (await askGoLiza(root)));
  const existing = flags.existing ?? (isAsked ? await askExisting(clis, root) : undefined);
  return { mode, clis, root, existing, moveGoLiza, tracker };
}
