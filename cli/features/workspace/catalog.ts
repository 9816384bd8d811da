import { readText, writeText } from '../../../adapters/system/files.js';
import { workspacePath } from '../../../adapters/system/places.js';
import { withLock } from '../../../adapters/system/process-lock.js';
import { LizaError, notFoundError, stateError, usageError } from '../../../domain/engine/errors.js';
import { decodeJson } from '../../../domain/json.js';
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

export interface CatalogEntry extends PaneAgent {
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
export interface Catalog {
  format: number;
  projects: WorkProject[];
  worktrees: CatalogEntry[];
}

export async function readCatalog(): Promise<Catalog> {
  const path = workspacePath('workspace.json');
  const text = await readText(path);
  if (text === undefined) return { format: FORMAT, projects: [], worktrees: [] };
  const catalog = decodeJson<Partial<Catalog>>(text);
  if ((catalog?.format ?? 0) > FORMAT)
    throw stateError(`A newer Liza wrote ${path}. Upgrade Liza.`);
  if (Array.isArray(catalog?.projects) && Array.isArray(catalog.worktrees))
    return catalog as Catalog;
  throw stateError(`${path} is damaged. Mend or delete it: no worktree is lost by that.`);
}

export function changeCatalog<T>(change: (catalog: Catalog) => T): Promise<T> {
  return withLock(workspacePath('lock'), async () => {
    const catalog = await readCatalog();
    const result = change(catalog);
    await writeText(
      workspacePath('workspace.json'),
      `${JSON.stringify(catalog, null, 2)}\n`,
      0o600,
    );
    return result;
  });
}

function notThere(what: string, typed: string, known: string[], ifNone: string): LizaError {
  const fix = known.length ? suggestion(typed, known) : ifNone;
  return notFoundError(`The workspace has no ${what} ${quoted(typed)}. ${fix}`);
}

export function projectNamed({ projects }: Catalog, typed: string): WorkProject {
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
export function worktreeNamed({ worktrees }: Catalog, typed: string): CatalogEntry {
  const [first, second] = worktrees.filter(({ id, name }) => typed === id || typed === name);
  if (first && second)
    throw usageError(`Several projects have ${typed}. Write ${first.id} or ${second.id}.`);
  if (first) return first;
  throw notThere(
    'worktree',
    typed,
    worktrees.map(({ id }) => id),
    'Make one: liza workspace new "a task"',
  );
}
