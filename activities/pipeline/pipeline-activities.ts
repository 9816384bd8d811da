import pLimit from 'p-limit';
import { advance, holdOf } from '../../domain/pipeline/advance.js';
import { fire } from '../../domain/pipeline/children.js';
import { applyCommand, type CourseCommand } from '../../domain/pipeline/commands.js';
import { activeGoal, type Order } from '../../domain/pipeline/state.js';
import { watchedSpecs } from '../../domain/pipeline/drift.js';
import { firingsOf } from '../../domain/pipeline/transitions.js';
import type { FiringState } from '../../domain/engine/pipeline/join.js';
import { Turn } from '../../domain/pipeline/turn.js';
import { LizaError } from '../../domain/engine/errors.js';
import type { Hold } from '../../domain/engine/merge.js';
import { briefOf, type Brief, type Guest } from '../../domain/engine/project/project.js';
import type { SpecVersion } from '../../domain/engine/task/task.js';
import type { Text } from '../../domain/engine/text.js';
import { appendEvents } from '../../adapters/store/events.js';
import type { LedgerWriter } from '../../adapters/store/ledger-writer.js';
import { fullText, storeText } from '../../adapters/store/texts.js';
import { readPipeline } from '../../adapters/project/user-config.js';
import { workplaceOf } from '../../adapters/project/workplace.js';
import { plannedTasks } from './admit.js';
import { livingGuests } from '../../adapters/project/extra-slots.js';
import { currentSpecs } from '../../adapters/project/specs.js';

/** What the project must do for the course, and what it must wait for. */
export interface Survey {
  hold?: Hold;
  parks: boolean;
  orders: { order: Order; brief: Brief }[];
  firings: FiringState[];
  guests: Guest[];
  sprint: number;
}

export interface CourseActivities {
  surveyCourse(input: { isRunning: boolean }): Promise<Survey>;
  changeCourse(input: {
    command: Text;
    requestId: string;
  }): Promise<{ made?: string } | { refused: string }>;
  makeChildren(input: { key: string }): Promise<string[]>;
}

// So that no result outgrows a payload. The rest follow with the next survey.
const MOST_AT_ONCE = 100;
const REQUESTS_KEPT = 20;

export function courseActivities(ledger: LedgerWriter): CourseActivities {
  const { project } = ledger;
  const inTurn = pLimit(1);

  /** Applies `rules`, stores the course, and only then admits the tasks that it planned. */
  const take = <Result>(isRunning: boolean, rules: (turn: Turn) => Result): Promise<Result> =>
    inTurn(async () => {
      const place = await workplaceOf(project);
      const { config, pipeline = await readPipeline(project.root) } = place.settings;
      const course = ledger.course();
      const admit = async (): Promise<void> => {
        if (!course.planned.length) return;
        await ledger.addMissing(await plannedTasks(place, pipeline, course));
        course.planned = [];
        await ledger.saveCourse(course);
      };
      await admit();

      const before = JSON.stringify(course);
      const refs = await ledger.exclusively((open) => watchedSpecs(ledger.board(open), course));
      const specs = new Map<string, SpecVersion>();
      for (const [ref, { hash, text }] of await currentSpecs(place, refs)) {
        specs.set(ref, { hash, text: text && (await storeText(project, text)) });
      }
      const hasTip = isRunning && activeGoal(course);
      const tip = hasTip ? await place.git.tipOf(config.integrationBranch) : undefined;
      const tasks = await ledger.exclusively((open) => ledger.board(open));
      // Nothing is awaited from here to the end of the rules, so they see the board at one moment.
      // A course is stored before any agent runs. If it was lost, old reports must not act again.
      for (const { sequence, reports = [] } of ledger.hasCourse() ? [] : tasks.those('reporting')) {
        course.heard[sequence] = reports.length;
      }
      const turn = new Turn(course, {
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
      if (JSON.stringify(course) !== before) await ledger.saveCourse(course);
      await admit();
      return result;
    });

  function surveyOf(turn: Turn): Omit<Survey, 'guests'> | undefined {
    advance(turn);
    // New tasks change what the rules conclude, so they are applied again once those are there.
    if (turn.course.planned.length) return undefined;
    const orders = turn.course.orders.flatMap((order) => {
      const task = turn.scene.tasks.get(order.task);
      return task ? { order, brief: briefOf(task) } : [];
    });
    const firings = firingsOf(turn)
      .sort((a, b) => Number(b.stage === 'due') - Number(a.stage === 'due'))
      .map(({ key, route, tally }) => ({ key, route, tally }));
    return {
      ...holdOf(turn),
      sprint: turn.course.sprint.number,
      orders: orders.slice(0, MOST_AT_ONCE),
      firings: firings.slice(0, MOST_AT_ONCE),
    };
  }

  return {
    async surveyCourse({ isRunning }) {
      for (;;) {
        const survey = await take(isRunning, surveyOf);
        if (survey) return { ...survey, guests: await livingGuests(project) };
      }
    },

    changeCourse: ({ command, requestId }) =>
      take(false, (turn) => {
        const { course } = turn;
        const known = course.requests.find(({ id }) => id === requestId);
        if (known) return { made: known.made };
        const made =
          applyCommand(turn, JSON.parse(fullText(project, command)) as CourseCommand) ?? undefined;
        course.requests = [...course.requests, { id: requestId, made }].slice(-REQUESTS_KEPT);
        return { made };
      }).catch((error: unknown) => {
        if (error instanceof LizaError) return { refused: error.message };
        throw error;
      }),

    makeChildren: ({ key }) => take(false, (turn) => fire(turn, key)),
  };
}
