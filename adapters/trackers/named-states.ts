import type { TrackerSettings } from '../../domain/tickets/settings.js';
import type { TicketStage, Ticket } from '../../domain/tickets/ticket.js';
import { isSameName } from '../http/look-up.js';
import { notAmong, ServiceError } from '../http/service-error.js';
import type { Diagnosis, Tracker } from './tracker.js';

type Known = Exclude<TicketStage, 'other'>;

export interface TrackerState {
  id: string;
  name: string;
  isFinished: boolean;
}

const USUAL: Record<Known, string[]> = {
  ready: ['Todo', 'To Do', 'Ready', 'Ready for Development', 'Backlog'],
  'in-progress': ['In Progress', 'Doing', 'In Development', 'Started'],
  review: ['In Review', 'Review', 'Ready for Review', 'Code Review'],
  done: ['Done', 'Completed', 'Closed'],
};
const STAGES = Object.keys(USUAL) as Known[];

/** A project's states, and which of them stands for each stage. */
export class States {
  private readonly named: Record<Known, string | undefined>;

  constructor(
    private readonly service: string,
    { pickFrom, inProgress, review, done }: TrackerSettings,
    private readonly all: TrackerState[],
  ) {
    this.named = { ready: pickFrom, 'in-progress': inProgress, review, done };
  }

  private find(stage: Known): TrackerState | undefined {
    const names = this.named[stage] ? [this.named[stage]] : USUAL[stage];
    return names.flatMap((name) => this.all.filter((state) => isSameName(state.name, name)))[0];
  }

  of(stage: Known): TrackerState {
    const state = this.find(stage);
    if (state) return state;
    const wanted = this.named[stage] ?? USUAL[stage][0] ?? '';
    throw notAmong(this.service, 'state', wanted, this.all);
  }

  stageOf(id: string): TicketStage {
    if (this.all.find((state) => state.id === id)?.isFinished) return 'done';
    return STAGES.findLast((stage) => this.find(stage)?.id === id) ?? 'other';
  }

  /** Undefined for a project with no state for review, unless the config names one. */
  target(stage: Known): TrackerState | undefined {
    return stage === 'review' && !this.named.review ? this.find(stage) : this.of(stage);
  }

  diagnose(): Diagnosis[] {
    return STAGES.map((stage) => {
      try {
        return {
          isFine: true,
          text: `${stage} is ${this.target(stage)?.name ?? 'no state of its own'}`,
        };
      } catch (error) {
        if (!(error instanceof ServiceError)) throw error;
        return { isFine: false, text: error.message };
      }
    });
  }
}

export const stateMover =
  (
    states: () => Promise<States>,
    set: (ticket: Ticket, state: TrackerState) => Promise<unknown>,
  ): Tracker['move'] =>
  async (ticket, to) => {
    if (ticket.stage === to || ticket.stage === 'done') return ticket;
    const state = (await states()).target(to);
    if (!state) return ticket;
    await set(ticket, state);
    return { ...ticket, stage: to };
  };
