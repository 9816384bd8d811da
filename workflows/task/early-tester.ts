import { condition } from '@temporalio/workflow';
import { type TesterGrant, testersAssignment } from '../../domain/engine/task/early-tester.js';
import type { StepEvent } from '../../domain/engine/task/events.js';
import type { Task } from '../../domain/engine/task/task.js';
import type { ActivityProxies } from '../shared/activities.js';
import { runActivity } from './run-activity.js';

/** The one run of a task that goes on beside its steps. */
export class EarlyTesterRun {
  grant?: TesterGrant;
  hasEnded = false;
  private running?: Promise<StepEvent>;

  constructor(private readonly activities: ActivityProxies) {}

  /**
   * With no grant it is stopped first. It is run even so: it may have begun under an earlier
   * workflow, and its cost must be collected.
   */
  start(task: Task, grant?: TesterGrant): void {
    if (this.running) return;
    this.grant = grant;
    this.running = this.run(task, grant).finally(() => (this.hasEnded = true));
    // A failure surfaces when the run is collected.
    this.running.catch(() => undefined);
  }

  /** Waits until it or the step has ended, and answers whether it has. */
  async endsDuring(step: Promise<unknown>): Promise<boolean> {
    let isOver = false;
    await Promise.race([
      step.finally(() => (isOver = true)),
      condition(() => isOver || this.hasEnded),
    ]);
    return this.hasEnded;
  }

  /** Stops it if need be, and gives what came of it. */
  async collect(task: Task): Promise<StepEvent> {
    if (this.grant && !this.hasEnded) await this.stop(task);
    return (this.running ??= this.run(task));
  }

  private async run(task: Task, grant?: TesterGrant): Promise<StepEvent> {
    const { earlyTester } = task;
    if (!earlyTester) return { type: 'passed' };
    if (!grant) await this.stop(task);
    const assignment = testersAssignment(task, earlyTester);
    return runActivity(
      this.activities,
      'tester',
      assignment,
      grant ?? earlyTester.grant ?? { slot: 0 },
    );
  }

  private async stop({ id, sequence, earlyTester }: Task): Promise<void> {
    const address = earlyTester && { id, sequence, step: earlyTester.step };
    if (address) await this.activities.retrying('Stop the tester').stopStep(address);
  }
}
