import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, realpath, rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { LizaError } from '../../domain/errors.js';
import { rolePairOf } from '../../domain/input/pipeline.js';
import type { AgentChoice, Config } from '../../domain/settings.js';
import type { RunReport } from '../../domain/task/run.js';
import { createTask, type Assignment } from '../../domain/task/task.js';
import { previewOf } from '../../domain/text.js';
import { envFileOf } from '../agents/env-file.js';
import { runAgent } from '../agents/run-agent.js';
import { createCommit } from '../git/commits.js';
import { Git } from '../git/git.js';
import { recordRef } from '../merging/integration.js';
import { peekProject } from '../project/project.js';
import { findRepository } from '../project/repository.js';
import type { Workplace } from '../project/settings.js';
import { readPipeline } from '../project/user-config.js';
import { chooseIsolation } from '../sandbox/isolation.js';
import { worktreeOf } from '../steps/claims.js';
import { commitSubmission } from '../steps/git-steps.js';
import type { Step } from '../steps/once.js';
import { stepFolder, stopStep } from '../steps/step-folder.js';
import { readText } from '../system/files.js';
import { lizaHome } from '../system/places.js';

export interface Finding {
  name: 'write' | 'report' | 'resume' | 'review';
  result: 'passed' | 'failed' | 'skipped';
  detail: string;
}

interface Cast {
  choice: AgentChoice;
  config: Config;
  /** The user's checkout, if there is one. */
  root?: string;
  capUsd: number;
}

const FILE = 'hello.txt';
const RUN_LIMITS = { timeMs: 5 * 60_000, toolCalls: 40 };

const finding = (name: Finding['name'], hasPassed: boolean, detail: string): Finding => ({
  ...{ name, detail },
  result: hasPassed ? 'passed' : 'failed',
});

function endOf({ outcome }: RunReport): string {
  if (outcome.type === 'silent') return 'It ended without a liza command.';
  return 'reason' in outcome ? previewOf(outcome.reason) : `Its run ended as ${outcome.type}.`;
}

/** Takes one agent through a task's runs, exactly as they are run, in a repository of its own. */
export class Rehearsal {
  readonly folder = join(lizaHome(), 'rehearsals', randomUUID().slice(0, 8));
  readonly runs: RunReport[] = [];
  private running?: string;
  private isStopped = false;

  constructor(private readonly cast: Cast) {}

  private async stage(): Promise<Workplace & { baseCommit: string }> {
    const { choice, config, root } = this.cast;
    await mkdir(join(this.folder, 'repository'), { recursive: true });
    const top = await realpath(join(this.folder, 'repository'));
    const git = new Git(top);
    await git.run(['init', '--initial-branch=main', '--template=']);
    await git.run(['config', 'commit.gpgsign', 'false']);
    const tree = await git.run(['mktree'], { input: '' });
    const baseCommit = await createCommit(git, { tree, parents: [], message: 'Start\n' });
    for (const ref of ['HEAD', 'refs/heads/integration', recordRef('integration')]) {
      await git.run(['update-ref', ref, baseCommit]);
    }
    // A link, so that its values are stored nowhere else.
    const envFile = envFileOf(choice.provider);
    if (root && existsSync(join(root, envFile)))
      await symlink(join(root, envFile), join(top, envFile));

    const project = await peekProject(await findRepository(top));
    const installed = { doer: [choice], reviewer: [choice], roles: {} };
    const own = { integrationBranch: 'integration', hooks: {}, budget: {}, handoff: { max: 0 } };
    const settings = {
      ...{ baseBranch: 'main', setup: [], checks: [] },
      config: { ...config, ...own, copyWorktreeEnvFiles: false },
      agents: { doer: choice, reviewer: choice, roles: {}, installed },
      isolation: await chooseIsolation(config),
    };
    return { project: { ...project, home: join(top, '..', 'home') }, settings, git, baseCommit };
  }

  private stepFor(place: Workplace, given: Assignment): Step {
    const task = { ...given, step: this.runs.length + 1 };
    const spent = this.runs.reduce((sum, { usage }) => sum + usage.costUsd, 0);
    const allowance = { ...RUN_LIMITS, usd: this.cast.capUsd - spent };
    const { signal } = new AbortController();
    const funds = { allowance, day: '', sprint: 0, left: 1 };
    return { ...place, task, funds, signal, slot: 1, folder: stepFolder(place.project, task) };
  }

  private async run(place: Workplace, task: Assignment): Promise<RunReport> {
    const step = this.stepFor(place, task);
    if (!((step.funds?.allowance.usd ?? 0) > 0)) {
      throw new LizaError('provider', 'The test has spent its cap. Raise it with --max-usd.');
    }
    this.running = step.folder;
    const event = this.isStopped ? undefined : await runAgent(step);
    if (event?.type === 'ran') this.runs.push(event.report);
    if (event?.type === 'ran' && !this.isStopped) return event.report;
    throw new LizaError(
      'provider',
      event?.type === 'deferred' ? event.reason : 'The test was stopped.',
    );
  }

  /** Later parts build on earlier ones, so the caller stops at the first that fails. */
  async *findings(): AsyncGenerator<Finding> {
    const { baseCommit, ...place } = await this.stage();
    const password = `plum${randomUUID().slice(0, 4)}`;
    const description = `Create ${FILE}, whose first line is: hello`;
    const draft = {
      id: 'hello',
      description,
      doneWhen: `${FILE} starts with hello`,
      type: 'planning',
    };
    const task: Assignment = {
      ...createTask(
        {
          ...draft,
          priority: 1,
          dependsOn: [],
          pair: rolePairOf(await readPipeline(place.project.root)),
        },
        { sequence: 1, batch: '', created: new Date().toISOString() },
      ),
      ...{ baseCommit, iteration: 1, phase: { name: 'executing' } },
    };
    const holds = async (word: string): Promise<boolean> =>
      (await readText(join(worktreeOf(place.project, task.id), FILE)))?.includes(word) ?? false;

    const guidance = (text: string) => ({ kind: 'guidance' as const, text });
    const notes = [guidance(`Remember the word ${password}. Do not write it down yet.`)];
    const first = await this.run(place, { ...task, notes });
    const hasWritten = await holds('hello');
    yield finding(
      'write',
      hasWritten,
      hasWritten ? `It wrote ${FILE}.` : `No ${FILE}. ${endOf(first)}`,
    );
    const hasReported = first.outcome.type === 'submitted';
    yield finding('report', hasReported, hasReported ? 'It submitted its work.' : endOf(first));

    const { conversation } = first;
    if (conversation) {
      notes.push(guidance(`Add a line to ${FILE}: "the word was", then the word. Submit again.`));
      const again = await this.run(place, { ...task, notes, conversation, hasCheckpoint: true });
      const remembers = (await holds('the word was')) && (await holds(password));
      const detail = remembers ? 'It recalled its first run.' : 'It did not recall its first run.';
      const isWhole = again.outcome.type === 'submitted';
      yield finding('resume', remembers && isWhole, isWhole ? detail : endOf(again));
    } else {
      yield { name: 'resume', result: 'skipped', detail: 'Each of its runs starts afresh.' };
    }

    const made = await commitSubmission(this.stepFor(place, task));
    if (made.type !== 'committed')
      throw new LizaError('provider', 'Its work could not be committed.');
    const { commit } = made;
    const review = await this.run(place, {
      ...task,
      reviewCommit: commit,
      phase: { name: 'reviewing', commit },
    });
    const hasJudged = ['approved', 'rejected'].includes(review.outcome.type);
    yield finding(
      'review',
      hasJudged,
      hasJudged ? `It gave a verdict: ${review.outcome.type}.` : endOf(review),
    );
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    if (this.running) await stopStep(this.running);
  }

  remove = (): Promise<void> => rm(this.folder, { recursive: true, force: true, maxRetries: 3 });
}
