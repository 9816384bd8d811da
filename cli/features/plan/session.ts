import { randomUUID } from 'node:crypto';
import { costLine } from '../../../domain/engine/budget/usage.js';
import { LizaError, providerError, validationError } from '../../../domain/engine/errors.js';
import { issuesText, readGoalReading, readIssues } from '../../../domain/plans/answers.js';
import { issueAt, moved, settled, without } from '../../../domain/plans/issues.js';
import type { Issue, Plan, PlanStage } from '../../../domain/plans/plan.js';
import type { Planner, PlannerReply } from './planner.js';

const MOST_TRIES = 3;
const MOST_ROUNDS = 3;
const NO_ANSWER = 'The run ended with no answer through liza set-task-output.';
/** After the others, one more run would end the same way. */
const WORTH_A_RETRY = ['silent', 'failed', 'killed', 'stopped', 'unavailable'];

/** What a destination works with. It saves each write before it tries it. */
export interface Creation {
  plan: Plan;
  save(this: void): Promise<void>;
  say(this: void, line: string): void;
}

export interface PlanServices {
  planner: Pick<Planner, 'run' | 'hasBegun' | 'stop' | 'unpark' | 'remove'>;
  save(plan: Plan): Promise<void>;
  /** Safe to repeat. */
  create(creation: Creation): Promise<void>;
  /** Progress. It may quote an agent. */
  say(this: void, line: string): void;
}

/**
 * One plan, from its goal to its issues, with no terminal. `plan.stage` tells which calls are open.
 * Each call saves the plan. One that throws a `validation` error over its input has changed nothing.
 */
export class PlanSession {
  private isStopped = false;

  constructor(
    readonly plan: Plan,
    private readonly means: PlanServices,
  ) {}

  private expect(...stages: PlanStage[]): void {
    if (!stages.includes(this.plan.stage))
      throw validationError(`That cannot be done while the plan is ${this.plan.stage}.`);
  }

  private change(fields: Partial<Plan>): Promise<void> {
    return this.means.save(Object.assign(this.plan, fields));
  }

  private read(json: string): Partial<Plan> {
    const { stage, repos, rounds } = this.plan;
    if (stage === 'splitting')
      return { stage: 'reviewing', issues: settled(readIssues(json, 'output'), repos) };
    const { goal, questions } = readGoalReading(json, 'output');
    return questions.length && rounds.length < MOST_ROUNDS
      ? { stage: 'asking', understanding: goal, questions }
      : { stage: 'confirming', understanding: goal };
  }

  private judge({ output, trouble }: PlannerReply): Partial<Plan> {
    if (!output) return trouble ? {} : { refused: { output: '', reason: NO_ANSWER } };
    try {
      return { ...this.read(output), refused: undefined };
    } catch (error) {
      if (!(error instanceof LizaError)) throw error;
      return { refused: { output, reason: error.message.replace(/^output:\d+: /, '') } };
    }
  }

  /** Pays for the agent's turn: its questions and its reading of the goal, or the issues. */
  async ask(): Promise<void> {
    this.expect('clarifying', 'splitting');
    const { plan, means } = this;
    this.isStopped = false;
    await this.change({});
    await means.planner.unpark();
    for (let tries = 1; !this.isStopped; tries += 1) {
      means.say(plan.stage === 'clarifying' ? 'Studying the goal…' : 'Writing the issues…');
      const reply = await means.planner.run(plan);
      if (!reply) continue;
      const { run, trouble, damage } = reply;
      const verdict = this.judge(reply);
      await this.change({ ...verdict, runs: [...plan.runs, run] });
      const cost = run.usage.unpricedRuns ? 'told no cost' : `cost ${costLine(run.usage)}`;
      means.say(`That run of ${run.provider} ${cost}.`);
      if (damage) means.say(damage);
      if (verdict.stage) return;
      if (this.isStopped) break;
      const reason = trouble ?? verdict.refused?.reason;
      if (tries >= MOST_TRIES || !WORTH_A_RETRY.includes(run.outcome))
        throw providerError(`The planner gave no usable answer. ${reason}`);
      means.say(`No usable answer: ${reason}`);
    }
    throw providerError('The planner was stopped.');
  }

  /** Ends the agent's run, so that `ask` throws. Answers whether there was one. */
  stop(): Promise<boolean> {
    this.isStopped = true;
    return this.means.planner.stop();
  }

  /** In the order of `plan.questions`. If all are empty, the agent has nothing new to read. */
  async answer(answers: string[]): Promise<void> {
    this.expect('asking');
    const { questions, rounds } = this.plan;
    const round = questions.map((question, at) => ({
      question,
      answer: answers[at]?.trim() ?? '',
    }));
    const stage = round.some(({ answer }) => answer) ? 'clarifying' : 'confirming';
    await this.change({ stage, questions: [], rounds: [...rounds, round] });
  }

  async correct(answer: string): Promise<void> {
    this.expect('confirming');
    await this.change({ stage: 'clarifying', rounds: [...this.plan.rounds, [{ answer }]] });
  }

  /** Takes the goal as it stands, so that `ask` proposes the issues. */
  async confirm(): Promise<void> {
    this.expect('clarifying', 'asking', 'confirming');
    // A run that a killed command left behind must not pass for the answer to another question.
    if (this.plan.stage === 'clarifying' && this.means.planner.hasBegun(this.plan))
      await this.ask();
    await this.change({ stage: 'splitting', questions: [], refused: undefined });
  }

  async regenerate(feedback: string): Promise<void> {
    this.expect('reviewing');
    await this.change({ stage: 'splitting', feedback: [...this.plan.feedback, feedback] });
  }

  private async revise(issues: Issue[]): Promise<void> {
    this.expect('reviewing');
    await this.change({ issues: settled(issues, this.plan.repos) });
  }

  /** The YAML that `edit` takes back: of one issue, counted from 1, or of all. */
  textOf(position?: number): string {
    const { issues } = this.plan;
    return issuesText(position === undefined ? issues : [issueAt(issues, position)]);
  }

  /** `source` names the text in errors. */
  async edit(text: string, source: string, position?: number): Promise<void> {
    const { issues } = this.plan;
    const written = readIssues(text, source);
    if (position !== undefined) issueAt(issues, position);
    await this.revise(position ? issues.toSpliced(position - 1, 1, ...written) : written);
  }

  async move(from: number, to: number): Promise<void> {
    await this.revise(moved(this.plan.issues, from, to));
  }

  async delete(position: number): Promise<void> {
    await this.revise(without(this.plan.issues, position));
  }

  async create(): Promise<void> {
    this.expect('reviewing', 'creating');
    const { plan, means } = this;
    const writes =
      plan.writes ?? Object.fromEntries(plan.issues.map(({ id }) => [id, { token: randomUUID() }]));
    await this.change({ stage: 'creating', writes });
    await means.create({ plan, save: () => this.change({}), say: means.say });
    await this.change({ stage: 'created' });
    await means.planner.remove();
  }
}
