import { rm } from 'node:fs/promises';
import { Ledger } from '../../../../adapters/store/ledger.js';
import { writeText } from '../../../../adapters/system/files.js';
import type { Release } from '../../../../adapters/system/process-lock.js';
import { messageOf } from '../../../../domain/engine/errors.js';
import { count, headline } from '../../../../domain/engine/text.js';
import type { Plan } from '../../../../domain/plans/plan.js';
import { cleanText } from '../../../../domain/tickets/rich-text.js';
import { edited } from '../../plan/editor.js';
import type { PlanRequest } from '../../plan/open.js';
import { planPath, savedPlans } from '../../plan/plan-files.js';
import type { PlanSession } from '../../plan/session.js';
import { placeOf } from '../../plan/words.js';
import { edit } from '../input/dialog.js';
import type { Key } from '../input/terminal.js';
import type { Dashboard } from '../state/dashboard.js';
import { Pager } from '../view/pager.js';
import type { Hints } from '../view/words.js';

const ANEW = 'Plan a new goal';

async function requestOf(dashboard: Dashboard): Promise<PlanRequest | undefined> {
  const latest = (await savedPlans(dashboard.project)).at(-1);
  const open = latest && latest.stage !== 'created' && `Go on with: ${headline(latest.goal)}`;
  const choice = open ? await dashboard.choose('Plan', [open, ANEW]) : ANEW;
  if (choice !== ANEW) return choice ? { isForBoard: false } : undefined;
  const goal = await dashboard.ask(
    'Plan a goal',
    'An agent asks about it, and splits it into issues.',
  );
  return goal ? { goal: cleanText(goal), isForBoard: false } : undefined;
}

/** The chat about a goal, and then the review of its issues. */
export class Planning {
  readonly field = { value: '', cursor: 0 };
  /** To the questions of this round, so far. */
  answers: string[] = [];
  index = 0;
  pager = new Pager(true);
  isBusy = false;
  private work: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly dashboard: Dashboard,
    private readonly session: PlanSession,
    private readonly release: Release,
    /** The session's latest progress. */
    readonly news: string[],
  ) {}

  static async open(dashboard: Dashboard): Promise<void> {
    const request = await requestOf(dashboard);
    if (!request) return;
    const { repository, project } = dashboard;
    const news: string[] = [];
    const say = (line: string): void => {
      news.push(line);
      dashboard.changed();
    };
    // Loaded only here, since it brings most of Liza with it.
    const { openPlan } = await import('../../plan/open.js');
    const { session, release } = await openPlan(
      { repository, project, ledger: new Ledger(project), say },
      request,
    );
    dashboard.planning = new Planning(dashboard, session, release, news);
    dashboard.planning.perform(() => Promise.resolve());
  }

  get plan(): Plan {
    return this.session.plan;
  }

  get hints(): Hints {
    const { stage } = this.plan;
    if (this.isBusy) return {};
    if (stage === 'asking') return { Enter: 'answer', '↑↓': 'scroll' };
    if (stage === 'confirming') return { Enter: 'agree, or send a correction' };
    if (stage !== 'reviewing') return { Enter: 'try again' };
    return { a: 'create', e: 'edit', d: 'delete', 'J K': 'move', r: 'regenerate', PgDn: 'read' };
  }

  /** Ends a run under way. The plan is saved already. */
  async close(): Promise<void> {
    this.dashboard.planning = undefined;
    await this.session.stop();
    await this.work;
    await this.release();
  }

  /** Does `step`, and then all that needs no person. */
  private perform(step: () => Promise<unknown>): void {
    const { dashboard, session, plan } = this;
    const isOpen = (): boolean => dashboard.planning === this;
    this.isBusy = true;
    this.work = (async () => {
      await step();
      while (isOpen() && (plan.stage === 'clarifying' || plan.stage === 'splitting'))
        await session.ask();
      if (plan.stage === 'creating') await session.create();
      if (plan.stage !== 'created') return;
      dashboard.tell({
        isFine: true,
        text: `Created ${count(plan.issues.length, 'issue')} ${placeOf(plan)}. r starts them.`,
      });
      void this.close();
    })()
      .catch(
        (error: unknown) => isOpen() && dashboard.tell({ isFine: false, text: messageOf(error) }),
      )
      .finally(() => {
        this.isBusy = false;
        this.select(this.index);
        dashboard.changed();
      });
  }

  private select(index: number): void {
    this.index = Math.max(0, Math.min(index, this.plan.issues.length - 1));
    this.pager = new Pager(this.plan.stage !== 'reviewing');
  }

  press(key: Key): void {
    const { name } = key;
    const page = { pageup: -5, pagedown: 5 }[name];
    if (page) this.pager.scroll(page);
    else if (name === 'escape') void this.leave();
    else if (this.plan.stage === 'reviewing') void (this.isBusy || this.review(name));
    else if (name === 'up' || name === 'down') this.pager.scroll(name === 'up' ? -1 : 1);
    else if (name !== 'enter') edit(this.field, key);
    else if (!this.isBusy) this.send();
  }

  private async leave(): Promise<void> {
    const { dashboard } = this;
    if (this.isBusy && !(await dashboard.confirm('Stop the planner?', 'The plan so far is saved.')))
      return;
    await this.close();
    dashboard.say('The plan is saved. n goes on with it.');
  }

  private send(): void {
    const { session, plan } = this;
    const text = this.field.value.trim();
    Object.assign(this.field, { value: '', cursor: 0 });
    if (plan.stage === 'confirming')
      return this.perform(() => (text ? session.correct(text) : session.confirm()));
    if (plan.stage !== 'asking') return this.perform(() => Promise.resolve());
    if (this.answers.push(text) === plan.questions.length)
      this.perform(() => session.answer(this.answers.splice(0)));
  }

  private async review(name: string): Promise<void> {
    const { dashboard, session, plan, index } = this;
    const position = index + 1;
    const step = { up: -1, k: -1, down: 1, j: 1 }[name];
    const shift = { K: -1, J: 1 }[name];
    if (step) this.select(index + step);
    else if (shift && plan.issues[index + shift]) {
      this.perform(() =>
        session.move(position, position + shift).then(() => (this.index += shift)),
      );
    } else if (name === 'e') this.perform(() => this.editIssue(position));
    else if (name === 'd') {
      if (await dashboard.confirm(`Delete issue ${position}?`, plan.issues[index]?.title))
        this.perform(() => session.delete(position));
    } else if (name === 'r') {
      const feedback = await dashboard.ask('Regenerate', 'What should change?');
      if (feedback) this.perform(() => session.regenerate(feedback));
    } else if (name === 'a') {
      if (await dashboard.confirm(`Create ${count(plan.issues.length, 'issue')} ${placeOf(plan)}?`))
        this.perform(() => session.create());
    }
  }

  private async editIssue(position: number): Promise<void> {
    const { dashboard, session, plan } = this;
    const file = planPath(dashboard.project, plan.id, 'yaml');
    await writeText(file, session.textOf(position));
    for (;;) {
      try {
        await session.edit(await dashboard.stepAside(() => edited(file)), file, position);
        return await rm(file, { force: true });
      } catch (error) {
        if (!(await dashboard.confirm('Open your text again?', messageOf(error)))) return;
      }
    }
  }
}
