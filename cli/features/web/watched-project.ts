import { Git } from '../../../adapters/git/git.js';
import type { Project } from '../../../adapters/project/project.js';
import { TaskLog } from '../../../adapters/runs/task-log.js';
import { type Redactor, redactorFor } from '../../../adapters/secrets/redactor.js';
import { shownText } from '../../../adapters/store/texts.js';
import { SingleFlight } from '../../../adapters/system/single-flight.js';
import type { Task } from '../../../domain/engine/task/task.js';
import { cleanText } from '../../../domain/tickets/rich-text.js';
import { currentEndpoint } from '../../../worker/server/endpoint.js';
import { BoardWatch } from '../../client/board/board-watch.js';
import { budgetGauges } from '../../client/board/gauges.js';
import { Commands, type Said } from '../../client/commands.js';
import type { Overview } from '../../client/overview.js';
import { taskNamed } from '../../shared/tasks.js';
import { webAddress } from '../../shared/web-ui.js';
import { changeOf, detailsOf } from '../report/details.js';
import { gather } from '../report/gather.js';
import type { DetailLimits, Report } from '../report/report.js';
import { screened } from '../report/screening.js';
import { priceOf } from '../report/words.js';
import { type Action, argumentsOf } from './actions.js';
import type { ProjectView, TaskView } from './views.js';

const LIMITS: DetailLimits = {
  ...{ text: 70_000, entries: 200, pictures: 50_000_000 },
  ...{ files: 1000, fileDiff: 1_000_000, taskDiff: 4_000_000 },
};
const OUTPUT_LINES = 2000;
const FOLLOWED_TASKS = 10;

function revisionOf({ phase, baseCommit, reviewCommit, delivery }: Task): string | undefined {
  if (phase.name === 'merged' && !delivery) return `${phase.onto}..${phase.mergeCommit}`;
  return phase.name !== 'executing' && baseCommit && reviewCommit
    ? `${baseCommit}..${reviewCommit}`
    : undefined;
}

/** One project, as the page reads it and acts on it. It does nothing while nobody looks. */
export class WatchedProject {
  private readonly watch: BoardWatch;
  private readonly looking = new SingleFlight<ProjectView>();
  private readonly reading = new SingleFlight<string[]>();
  private readonly outputs = new Map<number, { log: TaskLog; lines: string[] }>();
  private masking?: { redactor: Redactor; masked: Map<string, string> };
  private last?: { overview: Overview; branches: string; report: Report };

  constructor(readonly project: Project) {
    this.watch = new BoardWatch(project);
  }

  view(): Promise<ProjectView> {
    return this.looking.run('', async () => {
      const { overview, agents, account } = await this.watch.look();
      const {
        project: name,
        tasks,
        needs,
        unlanded,
        discoveries,
        cost,
      } = await this.report(overview);
      const liveUsd = agents.reduce((sum, { usage }) => sum + (usage?.costUsd ?? 0), 0);
      return {
        ...{ id: this.project.id, root: this.project.root, name, needs, unlanded, discoveries },
        ...{ mode: overview.mode, hasWorker: Boolean(overview.workerPid), agents },
        tasks: tasks.map(({ runs, details, ...row }) => row),
        cost: priceOf({ ...cost.usage, costUsd: cost.usage.costUsd + liveUsd }),
        budgets: budgetGauges(account, liveUsd),
      };
    });
  }

  /** A landing changes no ledger, so the branches are looked at too. */
  private async report(overview: Overview): Promise<Report> {
    const branches = await new Git(this.project.root).run(['for-each-ref', 'refs/heads']);
    if (this.last?.overview === overview && this.last.branches === branches)
      return this.last.report;
    const redactor = await redactorFor(this.project.root);
    if (this.masking?.redactor !== redactor) this.masking = { redactor, masked: new Map() };
    const scope = { now: Date.now(), isDetailed: false, masked: this.masking.masked };
    this.last = { overview, branches, report: await gather(this.watch.ledger, scope) };
    return this.last.report;
  }

  async task(id: string, seen?: string): Promise<TaskView> {
    await this.view();
    const { project, watch } = this;
    const task = taskNamed(watch.ledger, id);
    const [redactor, endpoint] = [await redactorFor(project.root), await currentEndpoint()];
    const revision = revisionOf(task);
    // Git may have pruned those commits since, and then nothing is marked as new.
    const diff =
      seen && seen !== revision
        ? await new Git(project.root).lookUp(['diff', '--no-ext-diff', seen, '--'])
        : undefined;
    const shown = {
      details: await detailsOf(watch.ledger, task, redactor, LIMITS),
      earlier: diff === undefined ? undefined : changeOf(diff, redactor, LIMITS),
    };
    return {
      ...screened(shown, redactor),
      ...{ revision, reviewCommit: task.reviewCommit },
      runs: this.last?.report.tasks.find(({ sequence }) => sequence === task.sequence)?.runs ?? [],
      fields: {
        desc: shownText(project, task.description),
        done: shownText(project, task.doneWhen),
        scope: shownText(project, task.scope ?? ''),
        priority: String(task.priority),
        depends: task.dependsOn.join(', '),
      },
      temporalUrl: endpoint && webAddress(endpoint, project, task.id),
    };
  }

  /** The last lines that its agents and checks have printed. */
  output(id: string): Promise<string[]> {
    return this.reading.run(id, async () => {
      const task = taskNamed(this.watch.ledger, id);
      const output = this.outputs.get(task.sequence) ?? {
        log: new TaskLog(this.project, task, false),
        lines: [],
      };
      if (this.outputs.size > FOLLOWED_TASKS) this.outputs.clear();
      this.outputs.set(task.sequence, output);
      for await (const line of output.log.news()) {
        output.lines.push(cleanText(line).slice(0, LIMITS.text));
        if (output.lines.length > OUTPUT_LINES) output.lines.shift();
      }
      return output.lines;
    });
  }

  act(action: Action): Promise<Said> {
    const args = argumentsOf(action);
    return new Commands(this.project.root).run(action.command, ...args);
  }
}
