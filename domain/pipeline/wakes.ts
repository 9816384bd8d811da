import { activeGoal } from '../engine/pipeline/control.js';
import type { BoardFacts } from '../engine/pipeline/decision.js';
import { unmetDependencies } from '../engine/project/schedule.js';
import { type Matter, orchestrationId, SPRINT_ANALYZER } from '../engine/task/orchestration.js';
import { isTerminal, type Task } from '../engine/task/task.js';
import { listSome } from '../engine/text.js';
import { orchestratorOf } from '../input/pipeline/graph.js';
import type { BoardPass } from './board-pass.js';
import { hasChoiceOfStart } from './goal.js';

// Beyond this, the orchestrator's advice has not helped, and the task waits for a person.
const WAKES_PER_TASK = 2;
const MATTERS_PER_RUN = 5;

/** `key` is the same for as long as there is nothing new to judge. */
type Cause = Matter & { key: string };

function blockOf(pass: BoardPass, task: Task): Cause[] {
  const { id, phase, history, sequence } = task;
  // Tasks that the orchestrator put in a ticket's place would end in no pull request.
  if (task.delivery) return [];
  if (task.agenda || phase.name !== 'blocked' || !phase.cause || phase.cause === 'spec') return [];
  const { raised, assessments } = pass.pipelineState;
  const prefix = `task ${sequence} `;
  if (raised.filter((key) => key.startsWith(prefix)).length >= WAKES_PER_TASK) return [];
  const awaits = (Object.hasOwn(assessments, id) && assessments[id]?.awaits) || [];
  const hasNews =
    awaits.length > 0 && !unmetDependencies({ ...task, dependsOn: awaits }, pass.find).length;
  const blocks = history.filter(({ event }) => event === 'blocked').length;
  const wake = phase.cause === 'asked' ? 'BLOCKED_TASKS' : 'HYPOTHESIS_EXHAUSTED';
  return [{ wake, subject: id, key: `${prefix}${blocks}${hasNews ? ' again' : ''}` }];
}

function causesOf(pass: BoardPass): Cause[] {
  const { pipelineState } = pass;
  const goal = activeGoal(pipelineState);
  const all = (wake: Matter['wake'], items: { id: string }[]): Cause[] =>
    items.map(({ id }) => ({ wake, subject: id, key: `${wake} ${id}` }));
  const changes = pipelineState.specChanges.filter(
    ({ decision, held }) => !decision && (goal || held.length),
  );
  const urgent = pipelineState.discoveries.filter(
    (one) => one.urgency === 'immediate' && !one.disposition,
  );
  return [
    ...all(
      'INITIAL_PLANNING',
      goal && !goal.isPlanned && hasChoiceOfStart(pass.view.pipeline, goal) ? [goal] : [],
    ),
    ...pass.active.flatMap((task) => blockOf(pass, task)),
    ...all('SPEC_CHANGED', changes),
    ...all('IMMEDIATE_DISCOVERY', urgent),
    ...all(
      'HUMAN_NOTE',
      pipelineState.notes.filter(({ isHandled }) => !isHandled),
    ),
  ].filter(({ key }) => !pipelineState.raised.includes(key));
}

function assign(pass: BoardPass, role: string, causes: Cause[]): void {
  const { pipelineState } = pass;
  const agenda = causes.map(({ wake, subject }) => ({ wake, subject }));
  const description = listSome(agenda.map(({ wake, subject }) => `${wake} ${subject}`));
  pipelineState.raised.push(...causes.map(({ key }) => key));
  pipelineState.orchestrations += 1;
  pass.plan({
    ...{
      id: orchestrationId(role, pipelineState.orchestrations),
      description,
      doneWhen: description,
      agenda,
    },
    ...{ type: 'duty', rolePair: role, priority: -1, goal: pipelineState.goal?.id },
  });
}

const isAtWork = ({ active }: BoardPass, role: string): boolean =>
  active.some((task) => task.agenda && task.pair.doer.name === role && !isTerminal(task));

export function orchestratorStanding(pass: BoardPass): BoardFacts['orchestrator'] {
  const role = orchestratorOf(pass.view.pipeline);
  if (role && isAtWork(pass, role)) return 'at-work';
  return role && causesOf(pass).length ? 'wanted' : 'idle';
}

export function wakeOrchestrator(pass: BoardPass): void {
  const role = orchestratorOf(pass.view.pipeline);
  const causes = causesOf(pass).slice(0, MATTERS_PER_RUN);
  if (role && causes.length) assign(pass, role, causes);
}

/** The last sprint, if it did some work and has not been analysed. */
export function sprintToAnalyse({ pipelineState, view }: BoardPass): Cause | undefined {
  const last = pipelineState.pastSprints.at(-1);
  const key = `sprint ${last?.number}`;
  if (!last?.summary?.metrics.iterations_total || pipelineState.raised.includes(key))
    return undefined;
  if (view.pipeline.roles[SPRINT_ANALYZER]?.type !== 'orchestrator') return undefined;
  return { wake: 'SPRINT_COMPLETE', subject: String(last.number), key };
}

export function wakeAnalyzer(pass: BoardPass): void {
  const cause = sprintToAnalyse(pass);
  if (cause) assign(pass, SPRINT_ANALYZER, [cause]);
}
