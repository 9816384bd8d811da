import { join } from 'node:path';
import { resolveForge } from '../../../adapters/forges/remote.js';
import { Git } from '../../../adapters/git/git.js';
import { chooseAgents, nameOf } from '../../../adapters/project/choose-agents.js';
import { withSharedTracker } from '../../../adapters/project/membership.js';
import { openProject } from '../../../adapters/project/project.js';
import { billingLines } from '../../../adapters/providers/billing.js';
import type { Settings } from '../../../adapters/records/settings.js';
import { adoptRuns } from '../../../adapters/runs/command-ledger.js';
import { describeIsolation } from '../../../adapters/sandbox/isolation.js';
import { redacted } from '../../../adapters/store/texts.js';
import { type Release, tryLock } from '../../../adapters/system/process-lock.js';
import type { TicketInbox } from '../../../adapters/tickets/inbox.js';
import { notFoundError, validationError } from '../../../domain/engine/errors.js';
import { newPlan, type Plan, writeOf } from '../../../domain/plans/plan.js';
import { taskDraft, taskIdOf } from '../../../domain/plans/writing.js';
import { addTasks } from '../../client/adding.js';
import { followBranch } from '../../client/base-branch.js';
import { settingsForRun } from '../../client/starting.js';
import type { Place } from '../../shared/base.js';
import { openPaidSteps, type PaidSteps } from '../spending/paid-steps.js';
import { inboxAt } from '../tickets/taking.js';
import { newPlanId, planPath, savedPlans, savePlan } from './plan-files.js';
import { PLANNER, Planner } from './planner.js';
import { type Creation, PlanSession } from './session.js';
import { createTickets, ticketToSplit, withdrawParent } from './tickets.js';

/** With neither a goal nor an issue, it is for the latest plan. */
export interface PlanRequest {
  goal?: string;
  issue?: string;
  isForBoard: boolean;
}

async function settingsFor(place: Place): Promise<Settings> {
  const { root } = place.project;
  const settings = await settingsForRun(place, false);
  const { config, forge } = settings;
  // The remote may name the tracker's project. Planning itself needs no forge.
  const found = config.tracker && (await resolveForge(new Git(root), config).catch(() => forge));
  return { ...settings, config: await withSharedTracker(root, config), forge: found ?? forge };
}

async function withPlanner({ project, say }: Place, settings: Settings): Promise<Settings> {
  const { config, isolation } = settings;
  const agents = await chooseAgents(config, project.root);
  const choice = agents.roles[PLANNER] ?? agents.doer;
  say(`Planner: ${nameOf(choice)}`);
  say(`Sandbox: ${describeIsolation(isolation, config)}`);
  for (const line of await billingLines(project.root, config, [choice])) say(line);
  return { ...settings, agents: { ...agents, routing: [] } };
}

function continued(latest: Plan | undefined, isForBoard: boolean): Plan {
  if (!latest) throw notFoundError('There is no plan to continue. Start one: liza plan "goal"');
  if (!isForBoard || latest.destination === 'board') return latest;
  if (!latest.writes && !latest.repos.length) return { ...latest, destination: 'board' };
  const why = latest.writes ? 'has begun to go to the tracker' : 'spans repositories';
  throw validationError(`This plan ${why}. Leave out --board.`);
}

async function addToBoard(place: Place, { plan }: Creation, inbox?: TicketInbox): Promise<void> {
  if (inbox) await withdrawParent(inbox, plan);
  const present = place.ledger.ids();
  const drafts = plan.issues.map((issue) => taskDraft(plan, issue));
  const missing = drafts.filter(({ id }) => !present.includes(id));
  if (missing.length) await addTasks(place, missing);
  for (const issue of plan.issues) writeOf(plan, issue.id).key = taskIdOf(plan, issue);
}

async function sessionFor(
  place: Place,
  request: PlanRequest,
  steps: PaidSteps,
): Promise<PlanSession> {
  const { project, ledger, say } = place;
  const { goal, issue, isForBoard } = request;
  if (isForBoard && goal !== undefined) await followBranch(place, 'begins-a-line');
  const found = await settingsFor(place);
  const { config } = found;
  const saved = await savedPlans(project);
  const latest = saved.at(-1);
  const isNew = (goal ?? issue) !== undefined;
  if (isNew && latest?.stage === 'creating') {
    const fix = `Finish it with liza plan --continue, or delete ${planPath(project, latest.id)}.`;
    throw validationError(`The last plan's issues are not all created. ${fix}`);
  }
  const isForTracker = config.tracker && !isForBoard;
  const plan = isNew
    ? newPlan(newPlanId(), {
        goal: await redacted(project, goal ?? ''),
        destination: isForTracker ? 'tracker' : 'board',
        repos: (isForTracker && config.repos) || [],
      })
    : continued(latest, isForBoard);

  const needsInbox = plan.destination === 'tracker' || (issue ?? plan.parent);
  const inbox = needsInbox && plan.stage !== 'created' ? await inboxAt(place, found) : undefined;
  if (inbox && issue) plan.parent = await ticketToSplit(inbox, issue);
  // A token that the tracker refuses is told before any run is paid for.
  else if (isNew) await inbox?.tracker.diagnose();

  const settings = plan.writes ? found : await withPlanner(place, found);
  // Plans that 0.3.0 saved hold the only record of their runs.
  await adoptRuns(
    ledger,
    saved.flatMap(({ runs }) => runs.map((run) => ({ ...run, command: 'plan' as const }))),
  );
  const git = new Git(project.root, config.timeouts.gitMs);
  return new PlanSession(plan, {
    planner: new Planner({ project, settings, git }, plan.id, steps),
    save: (current) => savePlan(project, current),
    create: (creation) =>
      inbox && plan.destination === 'tracker'
        ? createTickets(inbox, creation)
        : addToBoard(place, creation, inbox),
    say,
  });
}

/** A project has one session at a time. It talks only through `place.say`. */
export async function openPlan(
  found: Place,
  request: PlanRequest,
): Promise<{ session: PlanSession; release: Release }> {
  const project = await openProject(found.repository);
  const release = await tryLock(join(project.home, 'plans', 'lock'));
  if (!release) throw validationError('Another liza plan is at work here. Finish or end it first.');
  try {
    const place = { ...found, project };
    const steps = await openPaidSteps('plan', place.say, place);
    const session = await sessionFor(place, request, steps);
    return { session, release: () => steps.close().finally(release) };
  } catch (error) {
    await release();
    throw error;
  }
}
