import { jobFiles } from '../../../adapters/jobs/job.js';
import { agentJob } from '../../../adapters/runs/run-plan.js';
import type { Step } from '../../../adapters/runs/step.js';
import { Ledger } from '../../../adapters/store/ledger.js';
import { runsFolder, taskFolder } from '../../../adapters/store/step-folder.js';
import { sumUsage } from '../../../domain/engine/budget/usage.js';
import type { RunRecord } from '../../../domain/engine/task/run.js';
import { statusOf } from '../../../domain/engine/task/task.js';
import { count } from '../../../domain/engine/text.js';
import type { PipelineState, StoredSprint } from '../../../domain/pipeline/state.js';
import { bullets, oneLine, titled, type PromptPart } from '../../../domain/prompt-text.js';

const LINE_BYTES = 300;
const LIST_BYTES = 2500;

const KINDS = {
  Rejections: ['rejected'],
  'Failed checks and gates': [
    'checks_failed',
    'gates_failed',
    'submission_refused',
    'integration_failed',
  ],
  'Failed runs and hand-offs': ['run_failed', 'handoff_initiated'],
};

/** The events that send a task back to its doer. */
export const SETBACKS = Object.values(KINDS).flat();

function costOf(runs: RunRecord[]): string {
  const usage = sumUsage(runs.map((run) => run.usage));
  const tokens = usage.inputTokens + usage.cachedTokens + usage.outputTokens;
  const unpriced = usage.unpricedRuns ? ` (${usage.unpricedRuns} with no price)` : '';
  return `${count(runs.length, 'run')}${unpriced}, $${usage.costUsd.toFixed(2)}, ${tokens} tokens`;
}

/** Where a sprint's rounds and money went. The tasks with the most runs come first. */
export function sprintDigest(
  { project }: Step,
  pipelineState: PipelineState,
  sprint: StoredSprint,
): PromptPart[] {
  const isWithin = (time: string): boolean =>
    !(Date.parse(time) < Date.parse(sprint.started ?? '')) &&
    !(Date.parse(time) > Date.parse(sprint.ended ?? ''));
  const tasks = new Ledger(project)
    .allTasks()
    .map((task) => ({
      ...task,
      runs: task.runs.filter(({ ended }) => isWithin(ended)),
      history: task.history.filter(({ time }) => isWithin(time)),
    }))
    .filter(({ agenda, runs, history }) => !agenda && runs.length + history.length > 0)
    .sort((a, b) => b.runs.length - a.runs.length);

  const list = (title: string, lines: string[]): PromptPart => {
    const short = lines.map((line) => oneLine(line, LINE_BYTES));
    return titled(`${title} (${lines.length}):`, bullets(short, LIST_BYTES));
  };
  const linesOf = (events: string[]): string[] =>
    tasks.flatMap(({ id, pair, history }) =>
      history
        .filter(({ event }) => events.includes(event))
        .map(({ reason = '' }) => `${id} (${pair.doer.name}): ${oneLine(reason, LINE_BYTES)}`),
    );
  const logs = tasks.map(
    (task) => `${task.id}, ${statusOf(task)}, ${costOf(task.runs)}: ${taskFolder(project, task)}`,
  );
  const anomalies = pipelineState.anomalies
    .filter(({ time }) => isWithin(time))
    .map(({ task, type, details }) => `${task}: ${type} ${JSON.stringify(details)}`);
  const lessons = pipelineState.lessons
    .map(({ role = 'all', text }) => `${role}: ${text}`)
    .reverse();
  const roles = new Set(tasks.flatMap(({ pair }) => [pair.doer.name, pair.reviewer.name]));
  const anyLog = jobFiles(agentJob(`${runsFolder(project)}/<task>/<step>`)).stdout;
  return [
    `${count(tasks.length, 'task')}: ${costOf(tasks.flatMap(({ runs }) => runs))}.`,
    `The roles at work: ${[...roles].join(', ') || 'none'}.`,
    ...Object.entries({ ...KINDS, Blocks: ['blocked'] }).map(([title, events]) =>
      list(title, linesOf(events)),
    ),
    list('Anomalies', anomalies),
    list('Lessons already recorded', lessons),
    titled(`Each run's log is ${anyLog}. The tasks and their folders:`, bullets(logs, LIST_BYTES)),
  ];
}
