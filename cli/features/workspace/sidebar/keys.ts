import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { stepOf } from '../../dashboard/input/screen.js';
import type { Key } from '../../dashboard/input/terminal.js';
import { columns, span } from '../../dashboard/view/line.js';
import { stopPane } from '../engine/panes.js';
import { detach } from '../engine/server.js';
import { handOver } from '../hand-over.js';
import { GLYPHS, nextFor } from '../listing.js';
import { open, restart } from '../opening.js';
import { addProjects, removeProject, setBase } from '../projects.js';
import { openRouter } from '../router.js';
import type { ShelfEntry } from '../shelf.js';
import { newWorktree, removeWorktree, WorkWouldBeLost } from '../worktrees.js';
import { Form } from './form.js';
import type { SidebarEntry, Sidebar } from './sidebar.js';

const TO_PULL = 'Gates, review and a pull request';

async function show(sidebar: Sidebar, worktree: ShelfEntry): Promise<void> {
  sidebar.select(worktree.id);
  await sidebar.fitPane();
  await open(worktree);
}

async function remove(
  sidebar: Sidebar,
  { worktree, project }: Partial<SidebarEntry>,
): Promise<void> {
  if (!worktree) {
    if (
      project &&
      (await sidebar.confirm(
        `Take ${project.name} off the list?`,
        'The repository stays as it is.',
      ))
    )
      await removeProject(project.name);
    return;
  }
  if (
    !(await sidebar.confirm(
      `Remove ${worktree.id}?`,
      'Its agent ends, and its folder and local branch go.',
    ))
  )
    return;
  try {
    await removeWorktree(worktree, false);
  } catch (error) {
    if (!(error instanceof WorkWouldBeLost)) throw error;
    const typed = await sidebar.ask(
      'Not removed',
      `${error.message}\nType force to remove it all the same. Its work is then saved under a ref.`,
    );
    if (typed === 'force') sidebar.say(`Saved as ${await removeWorktree(worktree, true)}`);
  }
}

type Perform = (sidebar: Sidebar, entry: Partial<SidebarEntry>) => unknown;

const KEYS: Record<string, [about: string, Perform]> = {
  enter: [
    'Open the worktree, or fold the project',
    (sidebar, { worktree, key = '' }) =>
      worktree ? show(sidebar, worktree) : sidebar.folded.delete(key) || sidebar.folded.add(key),
  ],
  tab: [
    'Go to the next that needs you, or is done',
    (sidebar) => {
      const next = nextFor(sidebar.sight.listed);
      return next ? show(sidebar, next) : sidebar.say('Nothing needs you.', 'dim');
    },
  ],
  n: [
    'Make a worktree, and start its agent',
    async (sidebar, { project }) => {
      if (project) sidebar.form = new Form(project.name, await openRouter());
      else sidebar.say('Select a project first. p adds one.', 'warn');
    },
  ],
  p: [
    'Add a project, or a folder of them',
    async (sidebar) => {
      const path = await sidebar.ask(
        'Add a project',
        'The path of a repository, or of a folder that holds some.',
      );
      if (path)
        sidebar.select(
          (await addProjects(resolve(homedir(), path.replace(/^~(\/|$)/, '')), {}))[0]?.name,
        );
    },
  ],
  g: [
    'Put the project in a group',
    async (sidebar, { project }) => {
      const group =
        project &&
        (await sidebar.ask(
          `The group of ${project.name}`,
          'Leave it empty for none.',
          project.group,
        ));
      if (project && group !== undefined) await addProjects(project.path, { group });
    },
  ],
  b: [
    "Change the project's base branch",
    async (sidebar, { project }) => {
      const base =
        project &&
        (await sidebar.ask(
          `The base branch of ${project.name}`,
          'New worktrees start from it.',
          project.base,
        ));
      if (project && base) await setBase(project.name, base);
    },
  ],
  v: [
    "Hand its work to Liza's gates and review",
    async (sidebar, { worktree }) => {
      const note = 'Its files go as they are now. The review is paid for.';
      const way =
        worktree &&
        (await sidebar.choose(
          `Hand over ${worktree.id}`,
          ['Gates, review and the merge queue', TO_PULL],
          note,
        ));
      if (!worktree || !way) return;
      sidebar.say('Handing it over…', 'dim', Infinity);
      sidebar.say(`It is now the task ${await handOver(worktree, way === TO_PULL)}.`);
    },
  ],
  d: ['Remove the worktree, or the project', remove],
  r: [
    'Restart its agent, in the same conversation',
    async (sidebar, { worktree }) => {
      if (
        !worktree ||
        (worktree.state === 'working' && !(await sidebar.confirm(`Interrupt ${worktree.id}?`)))
      )
        return;
      await restart(worktree);
      await show(sidebar, worktree);
    },
  ],
  s: [
    'Stop its agent',
    async (sidebar, { worktree }) => {
      if (
        worktree &&
        (worktree.state !== 'working' || (await sidebar.confirm(`Interrupt ${worktree.id}?`)))
      )
        await stopPane(worktree.id);
    },
  ],
  q: ['Leave, while the agents go on', detach],
  '?': [
    '',
    (sidebar) => {
      const own = Object.entries(KEYS).map(([key, [about]]) => [
        key.replace(/^\w(?=\w)/, (first) => first.toUpperCase()),
        about,
      ]);
      const rows = [
        ['Ctrl-a', 'Go between agent and sidebar. Twice sends it to the agent'],
        ['↑↓ j k', 'Move'],
        ...own,
      ];
      const states = Object.entries(GLYPHS).map(
        ([state, glyph]) => `${glyph} ${state.replace('-', ' ')}`,
      );
      const lines = columns(
        rows.flatMap(([key = '', about]) => (about ? [[span(key, 'accent'), span(about)]] : [])),
      );
      sidebar.show('Keys', [...lines, [], [span(states.join('   '), 'dim')]]);
    },
  ],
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
