import { condition, setCurrentDetails } from '@temporalio/workflow';
import { STAGE_WORDS, stageOf, type InstanceState } from '../../domain/engine/pipeline/join.js';
import { projectWorkflowId } from '../../domain/engine/names.js';
import { faultOf, activitiesOn } from '../shared/activities.js';
import { firedSignal, joinCountSignal, type WorkflowContext } from '../shared/messages.js';
import { receive, send } from '../shared/signals.js';
import { setAttributes } from '../shared/visibility.js';

type TransitionInput = WorkflowContext & InstanceState;

/** One instance of a transition: it waits for the join and the person's gate, then makes the children. */
export async function transitionWorkflow(input: TransitionInput): Promise<{ children: string[] }> {
  const { key, route, project } = input;
  let { joinCount }: Partial<InstanceState> = input;
  // With no join count, what it waited for was planned anew or taken back.
  receive(joinCountSignal, (news) => (joinCount = news.joinCount));
  const stage = (): ReturnType<typeof stageOf> => (joinCount ? stageOf(route, joinCount) : 'void');

  for (let shown = stage(); ; shown = stage()) {
    setAttributes(input, { status: shown.toUpperCase(), rolePair: route.to });
    setCurrentDetails(`\`${route.name}\`: ${STAGE_WORDS[shown]}`);
    if (shown === 'void') return { children: [] };
    if (shown === 'due') break;
    await condition(() => stage() !== shown);
  }

  let fault: string | undefined;
  const children = await activitiesOn(project)
    .mayFail(`Make the tasks of ${route.to}`)
    .makeChildren({ key })
    .catch((error: unknown) => void (fault = faultOf(error)));
  await send(projectWorkflowId(project), firedSignal, { key, fault });
  return { children: children ?? [] };
}
