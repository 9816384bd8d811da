import { condition, continueAsNew, setHandler } from '@temporalio/workflow';
import type { Survey } from '../../activities/pipeline/pipeline-activities.js';
import { projectWorkflowId } from '../../domain/engine/names.js';
import { advance, holdOf } from '../../domain/engine/pipeline/advance.js';
import { applyControlCommand } from '../../domain/engine/pipeline/commands.js';
import type { PipelineControl } from '../../domain/engine/pipeline/control.js';
import { Decision } from '../../domain/engine/pipeline/decision.js';
import { joinStage } from '../../domain/engine/pipeline/join.js';
import { activitiesOn, faultOf } from '../shared/activities.js';
import { isHistoryLong } from '../shared/history-length.js';
import {
  type PipelineAnswer,
  pipelineAnswerSignal,
  type PipelineOutlook,
  pipelineQuery,
  type PipelineRequest,
  pipelineRequestSignal,
  type WorkflowContext,
} from '../shared/messages.js';
import { receive, send } from '../shared/signals.js';
import { showPipeline } from '../shared/visibility.js';
import { type Told, updateInstances } from './instances.js';

interface PipelineInput extends WorkflowContext {
  requests: PipelineRequest[];
  /** Carried over from the previous run. A first run takes the ledger's copy. */
  control?: PipelineControl;
  told?: Told;
}

// One decision can call for the next. A very short sprint_deadline would do so for ever.
const MOST_PASSES = 10;

/** Owns the goal, the sprint and the breaker. It answers the project's requests one at a time. */
export async function pipelineWorkflow(input: PipelineInput): Promise<never> {
  const { project, searchable, requests } = input;
  const shared = { project, searchable };
  const activities = activitiesOn(project);
  let { control, told = {} } = input;
  setHandler(pipelineQuery, () => control);
  receive(pipelineRequestSignal, (request) => {
    // The project asks again when an answer is slow.
    if (!requests.some(({ id }) => id === request.id)) requests.push(request);
  });

  async function look(isRunning: boolean, requestId?: string): Promise<[Decision, Survey]> {
    const survey = await activities.locally(
      'Look over the board',
      (it) => it.surveyBoard({ control, isRunning, requestId }),
      'mayFail',
    );
    control = survey.control ?? control;
    return [new Decision(control as PipelineControl, survey.facts), survey];
  }

  // Not a local activity: the decision must be in the history before it makes any task.
  async function record({ control: next, effects }: Decision, requestId?: string): Promise<void> {
    control = await activities
      .mayFail('Record the decision')
      .recordDecision({ control: next, effects, requestId });
  }

  async function evaluate(isRunning: boolean, pass = 1): Promise<PipelineOutlook> {
    const [decision, { facts, orders, extraSlots }] = await look(isRunning);
    advance(decision);
    if (decision.changesAnything) {
      await record(decision);
      if (pass < MOST_PASSES) return evaluate(isRunning, pass + 1);
    }
    told = await updateInstances(shared, told, facts.instances);
    showPipeline(shared, decision.control);
    const isTransitioning = facts.instances.some((instance) => joinStage(instance) === 'due');
    const sprint = decision.control.sprint.number;
    return { ...holdOf(decision.control), sprint, orders, extraSlots, isTransitioning };
  }

  async function answerTo({ id, isRunning, command }: PipelineRequest): Promise<PipelineAnswer> {
    if (!command) return { evaluation: await evaluate(isRunning) };
    if (command.type === 'board')
      return activities
        .mayFail('Change the board')
        .commandBoard({ control, command: command.command, requestId: id });
    const [decision, { isRepeat }] = await look(false, id);
    if (isRepeat) return {};
    const refused = applyControlCommand(decision, command);
    if (refused) return { refused };
    await record(decision, id);
    return {};
  }

  while (!isHistoryLong()) {
    await condition(() => requests.length > 0);
    const request = requests[0] as PipelineRequest;
    const answer = await answerTo(request).catch((error: unknown) => ({ refused: faultOf(error) }));
    await send(projectWorkflowId(project), pipelineAnswerSignal, { id: request.id, answer });
    requests.shift();
  }
  return continueAsNew<typeof pipelineWorkflow>({ ...shared, requests, control, told });
}
