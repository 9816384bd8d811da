import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { createCommit } from '../../../adapters/git/commits.js';
import { Git } from '../../../adapters/git/git.js';
import { keepChange } from '../../../adapters/hand-in/change.js';
import { type HandInSource, readBranch, readCheckout } from '../../../adapters/hand-in/source.js';
import { peekProject } from '../../../adapters/project/project.js';
import { findRepository } from '../../../adapters/project/repository.js';
import { type Settings, storedSettings } from '../../../adapters/records/settings.js';
import { Ledger } from '../../../adapters/store/ledger.js';
import { fullText, redacted, storeText } from '../../../adapters/store/texts.js';
import { isTaskWorktree } from '../../../adapters/store/work-folder.js';
import { validationError } from '../../../domain/engine/errors.js';
import { submitByHand } from '../../../domain/engine/task/take-over.js';
import type { Task } from '../../../domain/engine/task/task.js';
import { headline, type Text } from '../../../domain/engine/text.js';
import { freeTaskId } from '../../../domain/input/task-id.js';
import { parseTaskDraft } from '../../../domain/input/task-list.js';
import type { TaskDraft } from '../../../domain/tasks/draft.js';
import { personAt } from '../../client/person.js';
import type { Place } from '../../shared/base.js';
import { findNewWork } from './new-work.js';

const LONGEST_DEFAULT = 8000;

/** What the person asked for. `declared` is the JSON of their declarations. */
interface Wishes {
  desc?: string;
  done?: string;
  declared?: string;
  pr: boolean;
  fix: boolean;
}

/** The project's own checkout, even where Liza first runs in a linked worktree. */
export async function mainPlace(here: Place): Promise<Place> {
  const [first = ''] = await new Git(here.repository.top).list([
    'worktree',
    'list',
    '--porcelain',
    '-z',
  ]);
  const main = first.replace(/^worktree /, '');
  const known = existsSync(join(main, '.git')) ? await findRepository(main) : here.repository;
  const project = await peekProject(known);
  return {
    ...here,
    repository: { ...known, top: project.root },
    project,
    ledger: new Ledger(project),
  };
}

export async function sourceAt(
  top: string,
  { project, ledger }: Place,
  branch?: string,
): Promise<HandInSource> {
  if (branch !== undefined) return readBranch(new Git(top), branch);
  const id = basename(top);
  if (isTaskWorktree(project, top) && ledger.task(id)) {
    const message = `This is the worktree of task ${id}. Submit it with: ${submitByHand(id)}`;
    throw validationError(message);
  }
  return readCheckout(new Git(top));
}

/** A first run takes the checked-out branch for the base, whose commits nobody reviews. */
export async function baseForFirstRun(
  { project }: Place,
  source: HandInSource,
): Promise<string | undefined> {
  const git = new Git(project.root);
  if ((await storedSettings(project)) || (await git.currentBranch()) !== source.name)
    return undefined;
  const usual = await git.lookUp(['symbolic-ref', '-q', 'refs/remotes/origin/HEAD']);
  for (const name of [usual?.replace('refs/remotes/origin/', ''), 'main', 'master'])
    if (name && (await git.tipOf(name))) return name;
  return undefined;
}

/** Whether the task has these very files, and the wishes ask nothing more of it. */
export async function isRepeatOf(
  { project }: Place,
  { handIn, delivery, description, doneWhen }: Task,
  source: HandInSource,
  wishes: Wishes,
): Promise<boolean> {
  const texts: [string | undefined, Text | undefined][] = [
    [wishes.desc, description],
    [wishes.done, doneWhen],
    [wishes.declared, handIn?.declared],
  ];
  for (const [wished, kept = ''] of texts)
    if (wished && (await redacted(project, wished.trim())) !== fullText(project, kept))
      return false;
  if (!handIn || wishes.pr !== Boolean(delivery) || (wishes.fix && !handIn.mayFix)) return false;
  return (await new Git(project.root).treeOf(handIn.commit)) === source.tree;
}

/** The task for what is new in the source. It writes git objects and a ref that keeps them. */
export async function draftOf(
  place: Place,
  source: HandInSource,
  { settings, earlier, wishes }: { settings: Settings; earlier: Task[]; wishes: Wishes },
): Promise<TaskDraft> {
  const { project, ledger } = place;
  const git = new Git(project.root, settings.config.timeouts.gitMs);
  const isForPull = wishes.pr;
  const { from, messages, notice } = await findNewWork({ project, git, settings }, source, {
    earlier,
    isForPull,
  });
  if (notice) place.say(notice);

  const told = messages.join('\n\n').slice(0, LONGEST_DEFAULT);
  const desc = await redacted(project, wishes.desc ?? (told || `The work on ${source.name}`));
  const done = wishes.done ?? `The change is correct and complete: ${headline(desc, 200)}`;
  const subject = headline(desc, 72);
  const draft = parseTaskDraft({ id: freeTaskId(subject, ledger.ids()), desc, done });

  const { name, head, tree } = source;
  const isCommitted = tree === (await git.treeOf(head));
  const commit = isCommitted
    ? head
    : await createCommit(git, { tree, parents: [head], message: `${subject}\n` });
  await keepChange(git, { from, commit });
  const by = headline(await personAt(place), 80);
  const declared = wishes.declared && (await storeText(project, wishes.declared));
  return {
    ...draft,
    isForPull,
    handIn: { source: name, from, commit, by, mayFix: wishes.fix, declared },
  };
}
