import { chooseAgentFor, hasTester } from '../../adapters/runs/agent-choice.js';
import { parkedProviders } from '../../adapters/runs/parking.js';
import type { Step } from '../../adapters/runs/step.js';
import { fullText } from '../../adapters/store/texts.js';
import type { EarlyTester } from '../../domain/engine/task/early-tester.js';
import { isUnclaimed } from '../../domain/engine/task/task.js';
import {
  definitionPattern,
  isInterfaceKnown,
  mentionsIn,
} from '../../domain/tasks/known-interface.js';
import { isUpkeep } from '../../domain/tasks/upkeep.js';
import { mayRunTests } from '../checks/selection.js';
import { Submission } from '../gates/submission.js';
import { hasTests } from '../gates/survey.js';
import { canBeKeptApart } from './private-places.js';

const SOURCES = ['js', 'mjs', 'cjs', 'jsx', 'ts', 'mts', 'cts', 'tsx', 'py', 'go', 'rs', 'java'];

function mayHaveOne({ task, settings, extraSlot }: Step): boolean {
  const { pair } = task;
  const isForDoer = task.type === 'coding' && !task.handIn && !task.fixesBase && !pair.cleanState;
  const hasRoom = settings.config.maxAgents > 1 && !extraSlot && !pair.reviewer.maxInstances;
  return isUnclaimed(task) && isForDoer && hasRoom && hasTester(settings, pair);
}

/** The tester's provider, if its run and the doer's could not see each other. */
async function providerApart(step: Step): Promise<string | undefined> {
  const context = { left: 1, parked: await parkedProviders(step.project) };
  const [doer, tester] = (['doer', 'tester'] as const).map((side) => {
    const chosen = chooseAgentFor(step.settings, { ...step.task, iteration: 1 }, side, context);
    return 'agent' in chosen ? chosen.agent.provider : undefined;
  });
  return doer && tester && canBeKeptApart(step, doer, tester) ? tester : undefined;
}

/** At a task's first claim: the tester that may start with its doer, if the interface is known. */
export async function earlyTesterFor(step: Step, base: string): Promise<EarlyTester | undefined> {
  const { project, git, task, slot } = step;
  if (!mayHaveOne(step)) return undefined;
  const description = fullText(project, task.description);
  const mentions = mentionsIn(`${description}\n${fullText(project, task.doneWhen)}`);
  if (!mentions || isUpkeep(description)) return undefined;

  const unchanged = await Submission.of(step, task, base, base);
  const { checks, config } = unchanged.site.settings;
  const runsTests = checks.some((check) => mayRunTests(check, config));
  if (unchanged.switches.acceptance === 'off' || !runsTests || !(await hasTests(unchanged, base)))
    return undefined;
  const search = ['grep', '-IhoE', '-e', definitionPattern(mentions), base, '--'];
  const definitions = (await git.lookUp([...search, ...SOURCES.map((it) => `*.${it}`)])) ?? '';
  const isKnown = isInterfaceKnown(mentions, { files: await unchanged.files(base), definitions });
  const provider = isKnown && (await providerApart(step));
  return provider ? { step: task.step + 1, base, slot, provider } : undefined;
}
