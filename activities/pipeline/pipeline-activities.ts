import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import { offeredSlots } from '../../adapters/project/extra-slots.js';
import { openRepoContext } from '../../adapters/project/repo-context.js';
import { currentSpecs } from '../../adapters/project/specs.js';
import { readPipeline } from '../../adapters/project/user-config.js';
import { appendEvents } from '../../adapters/store/events.js';
import type { LedgerWriter } from '../../adapters/store/ledger-writer.js';
import { fullText, storeText } from '../../adapters/store/texts.js';
import { LizaError } from '../../domain/engine/errors.js';
import {
  activeGoal,
  type Order,
  type PipelineControl,
} from '../../domain/engine/pipeline/control.js';
import type { BoardFacts, Effect } from '../../domain/engine/pipeline/decision.js';
import {
  summarizeTask,
  type ExtraSlot,
  type TaskSummary,
} from '../../domain/engine/project/project.js';
import type { SpecVersion } from '../../domain/engine/task/task.js';
import type { Text } from '../../domain/engine/text.js';
import { fire } from '../../domain/pipeline/children.js';
import { applyBoardCommand, type BoardCommand } from '../../domain/pipeline/commands.js';
import { watchedSpecs } from '../../domain/pipeline/drift.js';
import { applyEffect } from '../../domain/pipeline/effects.js';
import { controlOf, under } from '../../domain/pipeline/state.js';
import { survey } from '../../domain/pipeline/survey.js';
import { BoardPass } from '../../domain/pipeline/board-pass.js';
import { plannedTasks } from './admit.js';

export interface Survey {
  facts: BoardFacts;
  /** The ledger's copy, for a workflow that has none, or an earlier revision. */
  control?: PipelineControl;
  orders: { order: Order; summary: TaskSummary }[];
  extraSlots: ExtraSlot[];
  /** The request has been applied before. */
  isRepeat: boolean;
}

export type CommandOutcome = { made?: string } | { refused: string };

export interface PipelineActivities {
  surveyBoard(input: {
    control?: PipelineControl;
    isRunning: boolean;
    requestId?: string;
  }): Promise<Survey>;
  /** Gives the state as it was stored, with the ids of the tasks that it asked for. */
  recordDecision(input: {
    control: PipelineControl;
    effects: Effect[];
    requestId?: string;
  }): Promise<PipelineControl>;
  /** `command` is the JSON of a `BoardCommand`. */
  commandBoard(input: {
    control?: PipelineControl;
    command: Text;
    requestId: string;
  }): Promise<CommandOutcome>;
  makeChildren(input: { key: string; parents: string[] }): Promise<string[]>;
}

// So that no result outgrows a payload. The rest follow with the next survey.
const MOST_ORDERS = 100;
const REQUESTS_KEPT = 20;

function noteRequest({ pipelineState }: BoardPass, id: string, made?: string): void {
  pipelineState.requests = [...pipelineState.requests, { id, made }].slice(-REQUESTS_KEPT);
}

export function pipelineActivities(ledger: LedgerWriter): PipelineActivities {
  const { project } = ledger;
  const inTurn = pLimit(1);

  /** Applies `rules`, stores the pipeline state, and only then admits the tasks that it planned. */
  const take = <Result>(
    control: PipelineControl | undefined,
    rules: (pass: BoardPass, tip?: string) => Result,
    wantsTip = false,
  ): Promise<Result> =>
    inTurn(async () => {
      const place = await openRepoContext(project);
      const { config, pipeline = await readPipeline(project.root) } = place.settings;
      let pipelineState = ledger.pipelineState();
      const admit = async (): Promise<void> => {
        if (!pipelineState.planned.length) return;
        await ledger.addMissing(await plannedTasks(place, pipeline, pipelineState));
        pipelineState.planned = [];
        await ledger.savePipelineState(pipelineState);
      };
      await admit();
      const before = structuredClone(pipelineState);
      pipelineState = under(pipelineState, control);

      const refs = await ledger.exclusively((open) =>
        watchedSpecs(ledger.board(open), pipelineState),
      );
      const specs = new Map<string, SpecVersion>();
      for (const [ref, { hash, text }] of await currentSpecs(place, refs)) {
        specs.set(ref, { hash, text: text && (await storeText(project, text)) });
      }
      const hasTip = wantsTip && activeGoal(pipelineState);
      const tip = hasTip ? await place.git.tipOf(config.integrationBranch) : undefined;
      const tasks = await ledger.exclusively((open) => ledger.board(open));
      // Nothing is awaited from here to the end of the rules, so they see the board at one moment.
      // A pipeline state is stored before any agent runs. If it was lost, old reports must not act again.
      for (const { sequence, reports = [] } of ledger.hasPipelineState()
        ? []
        : tasks.those('reporting')) {
        pipelineState.heard[sequence] = reports.length;
      }
      const pass = new BoardPass(pipelineState, {
        config,
        pipeline,
        tasks,
        specs,
        time: new Date().toISOString(),
        read: (text) => fullText(project, text),
      });
      const result = rules(pass, tip);
      const { time } = pass.view;
      const events = pass.news.map(({ subject, ...news }) => ({
        ...news,
        time,
        key: `${news.action}:${subject}`,
      }));
      await appendEvents(project, events);
      // As it will be read again, without the fields that are undefined.
      if (!isDeepStrictEqual(JSON.parse(JSON.stringify(pipelineState)), before))
        await ledger.savePipelineState(pipelineState);
      await admit();
      return result;
    });

  return {
    async surveyBoard({ control, isRunning, requestId }) {
      const look = (pass: BoardPass, tip?: string): Omit<Survey, 'extraSlots'> | undefined => {
        const { pipelineState, view } = pass;
        const facts = survey(pass, { isRunning, tip, isForCommand: requestId !== undefined });
        const orders = pipelineState.orders.flatMap((order) => {
          const task = view.tasks.get(order.task);
          return task ? { order, summary: summarizeTask(task) } : [];
        });
        return (
          facts && {
            facts,
            control:
              pipelineState.revision === control?.revision ? undefined : controlOf(pipelineState),
            orders: orders.slice(0, MOST_ORDERS),
            isRepeat: pipelineState.requests.some(({ id }) => id === requestId),
          }
        );
      };
      for (;;) {
        const found = await take(control, look, isRunning);
        if (found) return { ...found, extraSlots: await offeredSlots(project) };
      }
    },

    recordDecision: ({ control, effects, requestId }) =>
      take(control, (pass) => {
        const { pipelineState } = pass;
        // On a second try the ledger is a revision ahead.
        if (pipelineState.revision === control.revision) {
          for (const effect of effects) applyEffect(pass, effect);
          if (requestId) noteRequest(pass, requestId);
          pipelineState.revision += 1;
        }
        return controlOf(pipelineState);
      }),

    commandBoard: ({ control, command, requestId }) =>
      take(control, (pass) => {
        const known = pass.pipelineState.requests.find(({ id }) => id === requestId);
        if (known) return { made: known.made };
        const made =
          applyBoardCommand(pass, JSON.parse(fullText(project, command)) as BoardCommand) ??
          undefined;
        noteRequest(pass, requestId, made);
        return { made };
      }).catch((error: unknown) => {
        if (error instanceof LizaError) return { refused: error.message };
        throw error;
      }),

    makeChildren: ({ key, parents }) => take(undefined, (pass) => fire(pass, key, parents)),
  };
}
