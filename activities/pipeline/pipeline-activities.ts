import pLimit from 'p-limit';
import { advance, holdOf } from '../../domain/pipeline/advance.js';
import { fire } from '../../domain/pipeline/children.js';
import { applyCommand, type PipelineCommand } from '../../domain/pipeline/commands.js';
import { activeGoal, type Order } from '../../domain/pipeline/state.js';
import { watchedSpecs } from '../../domain/pipeline/drift.js';
import { instancesOf } from '../../domain/pipeline/transitions.js';
import type { InstanceState } from '../../domain/engine/pipeline/join.js';
import { Turn } from '../../domain/pipeline/turn.js';
import { LizaError } from '../../domain/engine/errors.js';
import type { Hold } from '../../domain/engine/merge.js';
import {
  summarizeTask,
  type TaskSummary,
  type ExtraSlot,
} from '../../domain/engine/project/project.js';
import type { SpecVersion } from '../../domain/engine/task/task.js';
import type { Text } from '../../domain/engine/text.js';
import { appendEvents } from '../../adapters/store/events.js';
import type { LedgerWriter } from '../../adapters/store/ledger-writer.js';
import { fullText, storeText } from '../../adapters/store/texts.js';
import { readPipeline } from '../../adapters/project/user-config.js';
import { openRepoContext } from '../../adapters/project/repo-context.js';
import { plannedTasks } from './admit.js';
import { offeredSlots } from '../../adapters/project/extra-slots.js';
import { currentSpecs } from '../../adapters/project/specs.js';

/** What the project must do for the pipeline, and what it must wait for. */
export interface Evaluation {
  hold?: Hold;
  parks: boolean;
  orders: { order: Order; summary: TaskSummary }[];
  instances: InstanceState[];
  extraSlots: ExtraSlot[];
  sprint: number;
}

export interface PipelineActivities {
  evaluatePipeline(input: { isRunning: boolean }): Promise<Evaluation>;
  commandPipeline(input: {
    command: Text;
    requestId: string;
  }): Promise<{ made?: string } | { refused: string }>;
  makeChildren(input: { key: string }): Promise<string[]>;
}

// So that no result outgrows a payload. The rest follow with the next evaluation.
const MOST_AT_ONCE = 100;
const REQUESTS_KEPT = 20;

export function pipelineActivities(ledger: LedgerWriter): PipelineActivities {
  const { project } = ledger;
  const inTurn = pLimit(1);

  /** Applies `rules`, stores the pipeline state, and only then admits the tasks that it planned. */
  const take = <Result>(isRunning: boolean, rules: (turn: Turn) => Result): Promise<Result> =>
    inTurn(async () => {
      const place = await openRepoContext(project);
      const { config, pipeline = await readPipeline(project.root) } = place.settings;
      const pipelineState = ledger.pipelineState();
      const admit = async (): Promise<void> => {
        if (!pipelineState.planned.length) return;
        await ledger.addMissing(await plannedTasks(place, pipeline, pipelineState));
        pipelineState.planned = [];
        await ledger.savePipelineState(pipelineState);
      };
      await admit();

      const before = JSON.stringify(pipelineState);
      const refs = await ledger.exclusively((open) =>
        watchedSpecs(ledger.board(open), pipelineState),
      );
      const specs = new Map<string, SpecVersion>();
      for (const [ref, { hash, text }] of await currentSpecs(place, refs)) {
        specs.set(ref, { hash, text: text && (await storeText(project, text)) });
      }
      const hasTip = isRunning && activeGoal(pipelineState);
      const tip = hasTip ? await place.git.tipOf(config.integrationBranch) : undefined;
      const tasks = await ledger.exclusively((open) => ledger.board(open));
      // Nothing is awaited from here to the end of the rules, so they see the board at one moment.
      // A pipeline state is stored before any agent runs. If it was lost, old reports must not act again.
      for (const { sequence, reports = [] } of ledger.hasPipelineState()
        ? []
        : tasks.those('reporting')) {
        pipelineState.heard[sequence] = reports.length;
      }
      const turn = new Turn(pipelineState, {
        ...{ config, pipeline, tasks, isRunning, tip, specs, time: new Date().toISOString() },
        read: (text) => fullText(project, text),
      });
      const result = rules(turn);
      const { time } = turn.scene;
      const events = turn.news.map(({ subject, ...news }) => ({
        ...news,
        time,
        key: `${news.action}:${subject}`,
      }));
      await appendEvents(project, events);
      if (JSON.stringify(pipelineState) !== before) await ledger.savePipelineState(pipelineState);
      await admit();
      return result;
    });

  function evaluate(turn: Turn): Omit<Evaluation, 'extraSlots'> | undefined {
    advance(turn);
    // New tasks change what the rules conclude, so they are applied again once those are there.
    if (turn.pipelineState.planned.length) return undefined;
    const orders = turn.pipelineState.orders.flatMap((order) => {
      const task = turn.scene.tasks.get(order.task);
      return task ? { order, summary: summarizeTask(task) } : [];
    });
    const instances = instancesOf(turn)
      .sort((a, b) => Number(b.stage === 'due') - Number(a.stage === 'due'))
      .map(({ key, route, joinCount }) => ({ key, route, joinCount }));
    return {
      ...holdOf(turn),
      sprint: turn.pipelineState.sprint.number,
      orders: orders.slice(0, MOST_AT_ONCE),
      instances: instances.slice(0, MOST_AT_ONCE),
    };
  }

  return {
    async evaluatePipeline({ isRunning }) {
      for (;;) {
        const evaluation = await take(isRunning, evaluate);
        if (evaluation) return { ...evaluation, extraSlots: await offeredSlots(project) };
      }
    },

    commandPipeline: ({ command, requestId }) =>
      take(false, (turn) => {
        const { pipelineState } = turn;
        const known = pipelineState.requests.find(({ id }) => id === requestId);
        if (known) return { made: known.made };
        const made =
          applyCommand(turn, JSON.parse(fullText(project, command)) as PipelineCommand) ??
          undefined;
        pipelineState.requests = [...pipelineState.requests, { id: requestId, made }].slice(
          -REQUESTS_KEPT,
        );
        return { made };
      }).catch((error: unknown) => {
        if (error instanceof LizaError) return { refused: error.message };
        throw error;
      }),

    makeChildren: ({ key }) => take(false, (turn) => fire(turn, key)),
  };
}
