import { condition, setCurrentDetails } from '@temporalio/workflow';
import { projectWorkflowId } from '../../domain/engine/names.js';
import {
  joinStage,
  membersThatAre,
  STAGE_WORDS,
  type InstanceState,
} from '../../domain/engine/pipeline/join.js';
import { listSome } from '../../domain/engine/text.js';
import { activitiesOn, faultOf } from '../shared/activities.js';
import { firedSignal, membersSignal, type WorkflowContext } from '../shared/messages.js';
import { receive, send } from '../shared/signals.js';
import { setAttributes } from '../shared/visibility.js';

type TransitionInput = WorkflowContext & { instance: InstanceState };

/** One instance of a transition: it counts its join, waits for the person's gate, then makes the children. */
export async function transitionWorkflow(input: TransitionInput): Promise<{ children: string[] }> {
  const { project } = input;
  const { key, route } = input.instance;
  let instance: InstanceState | undefined = input.instance;
  receive(membersSignal, (news) => (instance = news.instance));

  for (let shown = instance; ; shown = instance) {
    const stage = shown ? joinStage(shown) : 'void';
    const open = shown ? membersThatAre('open', shown) : [];
    const awaited = stage === 'joining' ? ` (${listSome(open.map((id) => `\`${id}\``))})` : '';
    setAttributes(input, { status: stage.toUpperCase(), rolePair: route.to });
    setCurrentDetails(`\`${route.name}\`: ${STAGE_WORDS[stage]}${awaited}`);
    if (stage === 'void') return { children: [] };
    if (stage === 'due') break;
    await condition(() => instance !== shown);
  }

  let fault: string | undefined;
  const children = await activitiesOn(project)
    .mayFail(`Make the tasks of ${route.to}`)
    .makeChildren({ key, parents: membersThatAre('delivered', instance) })
    .catch((error: unknown) => void (fault = faultOf(error)));
  await send(projectWorkflowId(project), firedSignal, { fault });
  return { children: children ?? [] };
}
