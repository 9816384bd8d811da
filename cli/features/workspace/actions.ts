import { usageError } from '../../../domain/engine/errors.js';
import { headline, shellWord } from '../../../domain/engine/text.js';
import { cleanText } from '../../../domain/tickets/rich-text.js';
import { table } from '../../output/terminal.js';
import type { Outcome } from '../../shared/base.js';
import { providerOf } from './agents.js';
import { type CatalogEntry, type PaneAgent, readCatalog, worktreeNamed } from './catalog.js';
import { currentLayout, stopPane } from './engine/panes.js';
import { detach, stopEngine } from './engine/server.js';
import { handOver } from './hand-over.js';
import { GLYPHS, inOrder, listOf, nextFor } from './listing.js';
import { open, restart } from './opening.js';
import { addProjects, mainCheckoutOf, removeProject, setBase } from './projects.js';
import { reviewsOf } from './reviews.js';
import { openRouter } from './router.js';
import { newWorktree, removeWorktree, WorkWouldBeLost } from './worktrees.js';

export interface WorkspaceRequest extends Partial<PaneAgent> {
  subject?: string;
  /** A path as typed, seen from where the command runs. */
  pathOf(this: void, path: string): string;
  project?: string;
  name?: string;
  base?: string;
  group?: string;
  force: boolean;
  pr: boolean;
  yes: boolean;
}

function needed(value: string | undefined, form: string): string {
  if (value) return value;
  throw usageError(`Write liza workspace ${form}.`);
}

async function rowOf({ id }: CatalogEntry): Promise<object | undefined> {
  return listOf(await readCatalog(), await currentLayout()).find((one) => one.id === id);
}

const onWorktree =
  (verb: string, words: string, perform: (worktree: CatalogEntry) => Promise<unknown>) =>
  async ({ subject }: WorkspaceRequest): Promise<Outcome> => {
    const worktree = worktreeNamed(await readCatalog(), needed(subject, `${verb} WORKTREE`));
    await perform(worktree);
    return { result: await rowOf(worktree), text: `${worktree.id} ${words}.` };
  };

async function list(): Promise<Outcome> {
  const catalog = await readCatalog();
  const reviews = await reviewsOf(catalog);
  const worktrees = listOf(catalog, await currentLayout()).map((one) => ({
    ...one,
    review_status: reviews[one.id],
  }));
  const rows = inOrder(catalog.projects).flatMap(({ name, group, base, path }) => [
    [group ? `${name} (${group})` : name, base, '', path],
    ...worktrees
      .filter(({ project }) => project === name)
      .map((one) => [
        `  ${GLYPHS[one.state]} ${one.name}`,
        one.running || one.state === 'error' ? one.state : 'stopped',
        one.agent,
        [one.review_status, headline(one.task ?? '', 60)].filter(Boolean).join(': '),
      ]),
  ]);
  const text = table(rows) || 'The workspace is empty. Next: liza workspace add-project PATH';
  return { result: { projects: catalog.projects, worktrees }, text, isAnswer: true };
}

const agentFlags = ({ agent, model, effort }: Omit<PaneAgent, 'autonomy'>): string =>
  [`--agent ${agent}`, model && `--model ${shellWord(model)}`, effort && `--effort ${effort}`]
    .filter(Boolean)
    .join(' ');

async function create(request: WorkspaceRequest): Promise<Outcome> {
  const { subject, name, agent, autonomy = 'normal', yes, pathOf } = request;
  const task = cleanText(subject ?? '').trim() || undefined;
  const suggestion =
    yes || !agent ? (await openRouter()).suggest(task ?? '', agent) : { agent, reason: '' };
  if (!agent && !yes) {
    const message = `Nothing was started. ${suggestion.reason} Liza suggests ${agentFlags(suggestion)}. Add --yes to take that, or name an agent.`;
    throw usageError(message);
  }
  const { model, effort }: Partial<PaneAgent> = suggestion;
  const chosen = {
    agent: suggestion.agent,
    model: request.model ?? model,
    effort: request.effort ?? effort,
    autonomy,
  };
  const project =
    request.project ?? (await addProjects(await mainCheckoutOf(pathOf('.')), {}))[0]?.name ?? '';
  const { worktree, start } = await newWorktree({ ...chosen, project, name, task });
  const isUnsent = task && providerOf(chosen.agent)?.interactive?.takesPrompt === false;
  const lines = [
    `${worktree.id} runs ${chosen.agent} in ${worktree.path}. ${start.note}`,
    ...(isUnsent ? [`${chosen.agent} takes no task as it starts, so type it there.`] : []),
    'Next: liza workspace',
  ];
  return {
    result: { ...(await rowOf(worktree)), fetched: start.isFetched },
    text: lines.join('\n'),
  };
}

async function remove({ subject, force }: WorkspaceRequest): Promise<Outcome> {
  const worktree = worktreeNamed(await readCatalog(), needed(subject, 'remove WORKTREE'));
  const saved = await removeWorktree(worktree, force).catch((error: unknown) => {
    if (error instanceof WorkWouldBeLost)
      error.message += ' Commit and push, or add --force, which saves the work under a ref.';
    throw error;
  });
  const rescue = saved ? ` Get its work back with: git branch rescued ${saved}` : '';
  return {
    result: { id: worktree.id, saved_ref: saved },
    text: `${worktree.id} is removed.${rescue}`,
  };
}

export const ACTIONS = {
  list,
  new: create,
  open: onWorktree('open', 'is shown', open),
  async next(): Promise<Outcome> {
    const next = nextFor(listOf(await readCatalog(), await currentLayout()));
    if (next) await open(next);
    return { result: next ?? null, text: next ? `${next.id} is shown.` : 'Nothing needs you.' };
  },
  restart: onWorktree('restart', 'is running', restart),
  stop: onWorktree('stop', 'is stopped', ({ id }) => stopPane(id)),
  review: (request: WorkspaceRequest): Promise<Outcome> =>
    onWorktree('review', 'is handed over. liza workspace list shows how it fares', (worktree) =>
      handOver(worktree, request.pr),
    )(request),
  remove,
  async route({ subject, agent }: WorkspaceRequest): Promise<Outcome> {
    const result = (await openRouter()).suggest(needed(subject, 'route "a task"'), agent);
    return { result, text: `${agentFlags(result)}\n${result.reason}`, isAnswer: true };
  },
  async 'add-project'({ subject = '.', base, group, pathOf }: WorkspaceRequest): Promise<Outcome> {
    const projects = await addProjects(pathOf(subject), { base, group });
    const lines = projects.map(
      ({ name, base }) => `${name} is in the workspace, based on ${base}.`,
    );
    return { result: { projects }, text: lines.join('\n') };
  },
  async 'set-base'({ subject, base }: WorkspaceRequest): Promise<Outcome> {
    const form = 'set-base PROJECT --base BRANCH';
    const result = await setBase(needed(subject, form), needed(base, form));
    return { result, text: `New worktrees of ${result.name} start from ${result.base}.` };
  },
  async 'remove-project'({ subject }: WorkspaceRequest): Promise<Outcome> {
    const result = await removeProject(needed(subject, 'remove-project PROJECT'));
    return { result, text: `${result.name} is off the list.` };
  },
  detach: (): Promise<Outcome> =>
    detach().then(() => ({ result: {}, text: 'No terminal shows the workspace.' })),
  down: (): Promise<Outcome> =>
    stopEngine().then(() => ({ result: {}, text: 'Every agent is stopped. The worktrees stay.' })),
} satisfies Record<string, (request: WorkspaceRequest) => Promise<Outcome>>;
