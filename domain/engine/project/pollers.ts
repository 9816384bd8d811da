import type { PullOrder } from '../../pulls/delivery.js';
import type { IntakeOptions, IntakeOrder } from '../../tickets/intake.js';
import type { OpenTask, ProjectState } from './project.js';

/** The project's side of a workflow that deals with a service. */
export interface Poller {
  /** What it was last told. Absent if it must be told again. */
  told?: string;
  asked: number;
  /** It has answered the last order, and expects nothing soon. */
  isResting?: boolean;
  /** It looks at its service from time to time. */
  isPolling?: boolean;
}

export interface PollerNews extends Pick<Poller, 'asked' | 'isResting' | 'isPolling'> {
  /** Absent if it is from the intake. */
  task?: string;
  /** It has added tasks, or left orders for some. */
  changedBoard?: boolean;
}

export type IntakePoller = Poller & { options: IntakeOptions };

/** Whether `poller` has been told `order`, and has come to rest since. */
export const restsOn = (poller: Poller | undefined, order: unknown): boolean =>
  poller?.told === JSON.stringify(order) && Boolean(poller.isResting);

export function pullOrderOf({ summary }: OpenTask, mayGoOn: boolean): Omit<PullOrder, 'asked'> {
  const wish = summary.merge?.withdrawn ? 'withdraw' : mayGoOn ? 'tend' : 'wait';
  return { step: summary.step, wish };
}

const STAGES: Record<string, string> = { review: 'review', deliver: 'deliver', retire: 'retire' };

/** It changes whenever a ticket may need a word, or there may be room for another. */
export function intakeOrderOf(
  { intake, tasks, limits }: ProjectState,
  gate: Pick<IntakeOrder, 'isOpen' | 'mayTake'>,
): Omit<IntakeOrder, 'asked'> | undefined {
  const stages = tasks.flatMap(({ summary: { sequence, next, step, isForPull }, pull }) => {
    const stage = next ? (STAGES[next] ?? 'work') : 'blocked';
    return isForPull
      ? `${sequence} ${stage} ${next === 'deliver' ? `${step} ${pull?.isResting}` : ''}`
      : [];
  });
  return intake && { ...gate, options: intake.options, slots: limits.maxAgents, stages };
}

export function takeNews(state: ProjectState, news: PollerNews): void {
  const { task, asked, isResting, isPolling } = news;
  const poller = task ? state.tasks.find(({ summary }) => summary.id === task)?.pull : state.intake;
  if (poller?.asked === asked) Object.assign(poller, { isResting, isPolling });
}

/** Has each of them look again at once. */
export function wakePollers({ intake, tasks }: ProjectState): void {
  for (const poller of [intake, ...tasks.map(({ pull }) => pull)])
    if (poller) poller.told = undefined;
}
