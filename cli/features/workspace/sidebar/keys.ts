import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { stepOf } from '../../dashboard/input/screen.js';
import type { Key } from '../../dashboard/input/terminal.js';
import { columns, span } from '../../dashboard/view/line.js';
import type { CatalogEntry } from '../catalog.js';
import { stopPane } from '../engine/panes.js';
import { detach } from '../engine/server.js';
import { handOver } from '../hand-over.js';
import { GLYPHS, type ListedWorktree, nextFor } from '../listing.js';
import { open, restart } from '../opening.js';
import { addProjects, removeProject, setBase } from '../projects.js';
import { openRouter } from '../router.js';
import { newWorktree, removeWorktree, WorkWouldBeLost } from '../worktrees.js';
import { Form } from './form.js';
import type { Sidebar, SidebarEntry } from './sidebar.js';

const TO_QUEUE = 'Gates, review and the merge queue';
const TO_PULL = 'Gates, review and a pull request';

async function show(sidebar: Sidebar, worktree: CatalogEntry): Promise<void> {
  sidebar.select(worktree.id);
  await sidebar.fitPane();
  await open(worktree);
}

type Perform = (sidebar: Sidebar, entry: Partial<SidebarEntry>) => unknown;

const remove: Perform = async (sidebar, { worktree, project }) => {
  if (!worktree) {
    const note = 'The repository stays as it is.';
    const isSure = project && (await sidebar.confirm(`Take ${project.name} off the list?`, note));
    return isSure && removeProject(project.name);
  }
  const note = 'Its agent ends, and its folder and local branch go.';
  if (!(await sidebar.confirm(`Remove ${worktree.id}?`, note))) return;
  await removeWorktree(worktree, false).catch(async (error: unknown) => {
    if (!(error instanceof WorkWouldBeLost)) throw error;
    const way = 'Type force to remove it all the same. Its work is then saved under a ref.';
    if ((await sidebar.ask('Not removed', `${error.message}\n${way}`)) === 'force')
      sidebar.say(`Saved as ${await removeWorktree(worktree, true)}`);
  });
};

const enter: Perform = (sidebar, { worktree, key = '' }) =>
  worktree ? show(sidebar, worktree) : sidebar.folded.delete(key) || sidebar.folded.add(key);

const showNext: Perform = (sidebar) => {
  const next = nextFor(sidebar.sight.listed);
  return next ? show(sidebar, next) : sidebar.say('Nothing needs you.', 'dim');
};

const openForm: Perform = async (sidebar, { project }) => {
  if (project) sidebar.form = new Form(project.name, await openRouter());
  else sidebar.say('Select a project first. p adds one.', 'warn');
};

const addProject: Perform = async (sidebar) => {
  const note = 'The path of a repository, or of a folder that holds some.';
  const typed = await sidebar.ask('Add a project', note);
  const path = typed && resolve(homedir(), typed.replace(/^~(\/|$)/, ''));
  if (path) sidebar.select((await addProjects(path, {}))[0]?.name);
};

const changeGroup: Perform = async (sidebar, { project }) => {
  if (!project) return;
  const note = 'Leave it empty for none.';
  const group = await sidebar.ask(`The group of ${project.name}`, note, project.group);
  if (group !== undefined) await addProjects(project.path, { group });
};

const changeBase: Perform = async (sidebar, { project }) => {
  if (!project) return;
  const note = 'New worktrees start from it.';
  const base = await sidebar.ask(`The base branch of ${project.name}`, note, project.base);
  if (base) await setBase(project.name, base);
};

const review: Perform = async (sidebar, { worktree }) => {
  if (!worktree) return;
  const note = 'Its files go as they are now. The review is paid for.';
  const way = await sidebar.choose(`Hand over ${worktree.id}`, [TO_QUEUE, TO_PULL], note);
  if (!way) return;
  sidebar.say('Handing it over…', 'dim', Infinity);
  sidebar.say(`It is now the task ${await handOver(worktree, way === TO_PULL)}.`);
};

const mayEnd = async (sidebar: Sidebar, { id, state }: ListedWorktree): Promise<boolean> =>
  state !== 'working' || sidebar.confirm(`Interrupt ${id}?`);

const restartAgent: Perform = async (sidebar, { worktree }) => {
  if (!worktree || !(await mayEnd(sidebar, worktree))) return;
  await restart(worktree);
  await show(sidebar, worktree);
};

const stopAgent: Perform = async (sidebar, { worktree }) =>
  worktree && (await mayEnd(sidebar, worktree)) && stopPane(worktree.id);

const showHelp: Perform = (sidebar) => {
  const own = Object.entries(KEYS).map(([key, [about]]) => [
    key.replace(/^\w(?=\w)/, (first) => first.toUpperCase()),
    about,
  ]);
  const rows = [
    ['Ctrl-a', 'Go between agent and sidebar. Twice sends it to the agent'],
    ['↑↓ j k', 'Move'],
    ...own,
  ];
  const states = Object.entries(GLYPHS).map(([name, sign]) => `${sign} ${name.replace('-', ' ')}`);
  const lines = columns(
    rows.flatMap(([key = '', about]) => (about ? [[span(key, 'accent'), span(about)]] : [])),
  );
  sidebar.show('Keys', [...lines, [], [span(states.join('   '), 'dim')]]);
};

const KEYS: Record<string, [about: string, Perform]> = {
  enter: ['Open the worktree, or fold the project', enter],
  tab: ['Go to the next that needs you, or is done', showNext],
  n: ['Make a worktree, and start its agent', openForm],
  p: ['Add a project, or a folder of them', addProject],
  g: ['Put the project in a group', changeGroup],
  b: ["Change the project's base branch", changeBase],
  v: ["Hand its work to Liza's gates and review", review],
  d: ['Remove the worktree, or the project', remove],
  r: ['Restart its agent, in the same conversation', restartAgent],
  s: ['Stop its agent', stopAgent],
  q: ['Leave, while the agents go on', detach],
  '?': ['', showHelp],
};

/** A form that fails comes back as it was, so nothing typed is lost. */
async function create(sidebar: Sidebar, form: Form): Promise<void> {
  sidebar.form = undefined;
  sidebar.say('Fetching the base…', 'dim', Infinity);
  const { worktree, start } = await newWorktree(form.wish).catch((error: unknown) => {
    sidebar.form = form;
    throw error;
  });
  sidebar.say(start.note, start.isFetched ? 'dim' : 'warn');
  await show(sidebar, worktree);
}

async function act(sidebar: Sidebar, key: Key): Promise<void> {
  const { form } = sidebar;
  if (!form) {
    const step = stepOf(key.name, sidebar.terminal.pageRows);
    if (step) sidebar.move(step);
    else if (!key.isPasted) await KEYS[key.name]?.[1](sidebar, sidebar.entry ?? {});
  } else if (key.name === 'enter') await create(sidebar, form);
  else if (key.name === 'escape' || key.name === 'ctrl-c') sidebar.form = undefined;
  else form.press(key);
}

/** Only `n` is waited for, so that a task typed right after it lands in its form. */
export function handleKey(sidebar: Sidebar, key: Key): Promise<void> | undefined {
  const isTyping = sidebar.form && key.name !== 'enter';
  const acting = act(sidebar, key)
    .catch((error: unknown) => sidebar.fail(error))
    .then(() => (isTyping ? undefined : sidebar.refresh()))
    .then(sidebar.changed);
  return key.name === 'n' ? acting : undefined;
}
