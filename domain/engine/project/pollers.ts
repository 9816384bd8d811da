import type { PullOrder } from '../../pulls/delivery.js';
import type { IntakeOptions, IntakeOrder } from '../../tickets/intake.js';
import type { OpenTask, ProjectState } from './project.js';

/** The project's side of a workflow that deals with a service. */
export interface Liaison {
  /** What it was last told. Absent if it must be told again. */
  told?: string;
  asked: number;
  /** It has answered the last order, and expects nothing soon. */
  isResting?: boolean;
  /** It looks at its service from time to time. */
  isPolling?: boolean;
}

export interface LiaisonNews extends Pick<Liaison, 'asked' | 'isResting' | 'isPolling'> {
  /** Absent if it is from the intake. */
  task?: string;
  /** It has added tasks, or left orders for some. */
  changedBoard?: boolean;
}

export type Intake = Liaison & { options: IntakeOptions };

/** Whether `liaison` has been told `order`, and has come to rest since. */
export const restsOn = (liaison: Liaison | undefined, order: unknown): boolean =>
  liaison?.told === JSON.stringify(order) && Boolean(liaison.isResting);

export function pullOrderOf({ brief }: OpenTask, mayGoOn: boolean): Omit<PullOrder, 'asked'> {
  const wish = brief.merge?.withdrawn ? 'withdraw' : mayGoOn ? 'tend' : 'wait';
  return { step: brief.step, wish };
}

const STAGES: Record<string, string> = { review: 'review', deliver: 'deliver', retire: 'retire' };

/** It changes whenever a ticket may need a word, or there may be room for another. */
export function intakeOrderOf(
  { intake, tasks, limits }: ProjectState,
  gate: Pick<IntakeOrder, 'isOpen' | 'mayTake'>,
): Omit<IntakeOrder, 'asked'> | undefined {
  const stages = tasks.flatMap(({ brief: { sequence, next, step, isForPull }, pull }) => {
    const stage = next ? (STAGES[next] ?? 'work') : 'blocked';
    return isForPull
      ? `${sequence} ${stage} ${next === 'deliver' ? `${step} ${pull?.isResting}` : ''}`
      : [];
  });
  return intake && { ...gate, options: intake.options, slots: limits.maxAgents, stages };
}

export function takeNews(state: ProjectState, news: LiaisonNews): void {
  const { task, asked, isResting, isPolling } = news;
  const liaison = task ? state.tasks.find(({ brief }) => brief.id === task)?.pull : state.intake;
  if (liaison?.asked === asked) Object.assign(liaison, { isResting, isPolling });
}

/** Has each of them look again at once. */
export function rouse({ intake, tasks }: ProjectState): void {
  for (const liaison of [intake, ...tasks.map(({ pull }) => pull)])
    if (liaison) liaison.told = undefined;
}
