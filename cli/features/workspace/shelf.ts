import { readText, writeText } from '../../../adapters/system/files.js';
import { workspacePath } from '../../../adapters/system/places.js';
import { withLock } from '../../../adapters/system/process-lock.js';
import { LizaError } from '../../../domain/engine/errors.js';
import { quoted, suggestion } from '../../../domain/wording.js';

const FORMAT = 1;

export interface WorkProject {
  name: string;
  path: string;
  base: string;
  group?: string;
}

export interface PaneAgent {
  agent: string;
  model?: string;
  effort?: string;
  autonomy: 'normal' | 'full';
}

export interface ShelfEntry extends PaneAgent {
  /** `project/name`. */
  id: string;
  project: string;
  name: string;
  path: string;
  branch: string;
  /** The commit that it started from. */
  start: string;
  task?: string;
  /** The id of the task that its work was last handed over as. */
  review?: string;
}

/** All that the workspace keeps through a reboot, apart from the worktrees themselves. */
export interface Shelf {
  format: number;
  projects: WorkProject[];
  worktrees: ShelfEntry[];
}

export async function readShelf(): Promise<Shelf> {
  const path = workspacePath('workspace.json');
  const text = await readText(path);
  if (text === undefined) return { format: FORMAT, projects: [], worktrees: [] };
  let shelf: Partial<Shelf> | undefined;
  try {
    shelf = JSON.parse(text) as Partial<Shelf>;
  } catch {
    // Told below.
  }
  if ((shelf?.format ?? 0) > FORMAT)
    throw new LizaError('state_schema', `A newer Liza wrote ${path}. Upgrade Liza.`);
  if (Array.isArray(shelf?.projects) && Array.isArray(shelf.worktrees)) return shelf as Shelf;
  throw new LizaError(
    'state_schema',
    `${path} is damaged. Mend or delete it: no worktree is lost by that.`,
  );
}

export function changeShelf<T>(change: (shelf: Shelf) => T): Promise<T> {
  return withLock(workspacePath('lock'), async () => {
    const shelf = await readShelf();
    const result = change(shelf);
    await writeText(workspacePath('workspace.json'), `${JSON.stringify(shelf, null, 2)}\n`, 0o600);
    return result;
  });
}

function notThere(what: string, typed: string, known: string[], ifNone: string): LizaError {
  const fix = known.length ? suggestion(typed, known) : ifNone;
  return new LizaError('not_found', `The workspace has no ${what} ${quoted(typed)}. ${fix}`);
}

export function projectNamed({ projects }: Shelf, typed: string): WorkProject {
  const project = projects.find(({ name }) => name === typed);
  if (project) return project;
  throw notThere(
    'project',
    typed,
    projects.map(({ name }) => name),
    'Add one: liza workspace add-project PATH',
  );
}

/** By its id, or by a name that only one has. */
export function worktreeNamed({ worktrees }: Shelf, typed: string): ShelfEntry {
  const [first, second] = worktrees.filter(({ id, name }) => typed === id || typed === name);
  if (first && second)
    throw new LizaError(
      'usage',
      `Several projects have ${typed}. Write ${first.id} or ${second.id}.`,
    );
  if (first) return first;
  throw notThere(
    'worktree',
    typed,
    worktrees.map(({ id }) => id),
    'Make one: liza workspace new "a task"',
  );
}
