import type { TrackerSettings } from '../../domain/tickets/settings.js';
import type { TicketStage, Ticket } from '../../domain/tickets/ticket.js';
import { isSameName } from '../http/look-up.js';
import type { Diagnosis, Tracker } from './tracker.js';

const PRIORITIES = [
  /^(p0|urgent|critical|priority\W*(0|urgent|critical))$/i,
  /^(p1|priority\W*(1|high)|high priority)$/i,
  /^(p2|priority\W*(2|medium)|medium priority)$/i,
  /^(p3|priority\W*(3|low)|low priority)$/i,
];

export const withLabels = (
  labels: string[],
  { add, remove }: { add?: string; remove?: string },
): string[] => [
  ...labels.filter((label) => ![add, remove].some((one) => one && isSameName(one, label))),
  ...(add ? [add] : []),
];

export const hasEvery = ({ labels }: Ticket, wanted: string[]): boolean =>
  wanted.every((name) => labels.some((label) => isSameName(label, name)));

export const labelDiagnoses = (
  { labels }: TrackerSettings,
  known: { name: string }[],
): Diagnosis[] =>
  labels.map((label) =>
    known.some(({ name }) => isSameName(name, label))
      ? { isFine: true, text: `the label ${label} exists` }
      : { isFine: false, text: `there is no label ${label}. Make it, or set tracker.label.` },
  );

/** For a tracker whose tickets are only open or closed, so that labels must say the rest. */
export class LabelStages {
  private readonly names: Record<'in-progress' | 'review', string>;

  constructor({ inProgress = 'in-progress', review = 'in-review' }: TrackerSettings) {
    this.names = { 'in-progress': inProgress, review };
  }

  read(labels: string[], isClosed: boolean): Pick<Ticket, 'labels' | 'stage' | 'priority'> {
    const has = (stage: 'in-progress' | 'review'): boolean =>
      labels.some((label) => isSameName(label, this.names[stage]));
    const stage: TicketStage = isClosed
      ? 'done'
      : ((['review', 'in-progress'] as const).find(has) ?? 'ready');
    const priority = PRIORITIES.findIndex((pattern) => labels.some((one) => pattern.test(one))) + 1;
    return { labels, stage, priority: priority || undefined };
  }

  mover(label: Tracker['label'], close: (ticket: Ticket) => Promise<unknown>): Tracker['move'] {
    return async (before, to) => {
      let ticket = before;
      const wanted = to === 'in-progress' || to === 'review' ? this.names[to] : undefined;
      if (to === 'done' && ticket.stage !== 'done') await close(ticket);
      // The new one first, so that it is never seen with neither.
      if (wanted && !hasEvery(ticket, [wanted])) ticket = await label(ticket, { add: wanted });
      for (const remove of Object.values(this.names))
        if (remove !== wanted && hasEvery(ticket, [remove]))
          ticket = await label(ticket, { remove });
      return { ...ticket, stage: before.stage === 'done' ? 'done' : to };
    };
  }
}
