import { condition, setCurrentDetails } from '@temporalio/workflow';
import { STAGE_WORDS, stageOf, type FiringState } from '../../domain/engine/pipeline/join.js';
import { projectWorkflowId } from '../../domain/engine/names.js';
import { faultOf, hostOf } from '../shared/activities.js';
import { firedSignal, tallySignal, type Surroundings } from '../shared/messages.js';
import { receive, send } from '../shared/signals.js';
import { setAttributes } from '../shared/visibility.js';

type TransitionInput = Surroundings & FiringState;

/** One firing of a transition: it waits for the join and the person's gate, then makes the children. */
export async function transitionWorkflow(input: TransitionInput): Promise<{ children: string[] }> {
  const { key, route, project } = input;
  let { tally }: Partial<FiringState> = input;
  // With no tally, what it waited for was planned anew or taken back.
  receive(tallySignal, (news) => (tally = news.tally));
  const stage = (): ReturnType<typeof stageOf> => (tally ? stageOf(route, tally) : 'void');

  for (let shown = stage(); ; shown = stage()) {
    setAttributes(input, { status: shown.toUpperCase(), rolePair: route.to });
    setCurrentDetails(`\`${route.name}\`: ${STAGE_WORDS[shown]}`);
    if (shown === 'void') return { children: [] };
    if (shown === 'due') break;
    await condition(() => stage() !== shown);
  }

  let fault: string | undefined;
  const children = await hostOf(project)
    .attempt('makeChildren', { key }, `Make the tasks of ${route.to}`)
    .catch((error: unknown) => void (fault = faultOf(error)));
  await send(projectWorkflowId(project), firedSignal, { key, fault });
  return { children: children ?? [] };
}
