import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../project/project.js';
import { listCopied, LOST, mendPair, readCopied, textAt } from '../records/copies.js';
import { mendEvents } from './events.js';
import { EXPORT_HEADER, exportedProject, exportPath } from './export-file.js';
import { Ledger } from './ledger.js';
import { migrated } from './migrate.js';
import { rebuildLost } from './rebuild.js';
import { decodeText } from './texts.js';
import { worktreeOf } from './work-folder.js';

const LEDGER_FOLDERS = ['', '/open', '/done', '/deleted', '/tickets', '/pulls'];

/** The ledger as far as it is whole. It reads a lost file as a missing one. */
export class Remains extends Ledger {
  protected override read<T>(...parts: string[]): T | undefined {
    const name = join('ledger', ...parts);
    const value = readCopied<T>(this.project, name);
    return value === LOST ? undefined : migrated(name, value);
  }

  protected override rebuild(): void {}
}

export interface Losses {
  /** Names in the store. Those of tasks that left no file behind are not among them. */
  files: string[];
  /** Tasks that the events, the export or the project's record name, and the ledger does not. */
  tasks: string[];
  /** Unfinished tasks whose worktree has lost its claim. */
  claims: string[];
  /** Whether `log.yaml` holds events that the ledger lacks. */
  events: boolean;
}

const captured = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map(([, word = '']) => word);

function lostPairs(project: Project): string[] {
  const namesIn = (folder: string, pattern: RegExp): string[] =>
    listCopied(project, folder)
      .filter((name) => pattern.test(name))
      .map((name) => join(folder, name));
  const folders = ['claims', ...LEDGER_FOLDERS.map((folder) => `ledger${folder}`)];
  const records = folders.flatMap((folder) => namesIn(folder, /\.json$/));
  const texts = namesIn('objects', /^\w\w$/).flatMap((folder) => namesIn(folder, /^\w{64}$/));
  return [
    ...['settings.json', ...records].filter((name) => !mendPair(project, name)),
    ...texts.filter((name) => !mendPair(project, name, decodeText(name.slice(-64)))),
  ];
}

/** Restores all that has a whole copy, and tells what has none. It parses no YAML, to be quick. */
export function findLosses(project: Project): Losses {
  const ledger = new Remains(project);
  const files = lostPairs(project);
  const events = mendEvents(project);
  const state = textAt(exportPath(project)) ?? '';
  const exported = exportedProject(state) === project.id ? state : '';

  const rows = /^tasks:\n(?: .*\n|\n)*/m.exec(exported)?.[0] ?? '';
  const named = [
    ...events.flatMap(({ action, task }) => (action === 'created' && task) || []),
    ...captured(rows, /^ {2}- id: "?([\w.-]+)"?\n/gm),
    ...(ledger.record()?.tasks.map(({ summary }) => summary.id) ?? []),
  ];
  const known = new Set([
    ...[...ledger.idsIn('open'), ...ledger.idsIn('done')],
    ...ledger.idsIn('deleted').map((name) => name.slice(0, name.lastIndexOf('@'))),
  ]);

  const expected = {
    'ledger/totals.json': known.size > 0,
    'ledger/project.json': Boolean(rows),
    'ledger/command-runs.json': /^command_runs:\n/m.test(exported),
    'ledger/course.json': /^goal:\n/m.test(exported),
  };
  for (const [name, isExpected] of Object.entries(expected))
    if (isExpected && readCopied(project, name) === undefined) files.push(name);

  const log = textAt(join(project.root, '.liza', 'log.yaml')) ?? '';
  const times = new Set(events.map(({ time }) => time));
  const isOurLog = log.startsWith(EXPORT_HEADER) && (exported !== '' || !exportedProject(state));
  return {
    files,
    tasks: [...new Set(named)].filter((id) => !known.has(id)),
    claims: ledger
      .openTasks()
      .filter(({ id, worktree, away }) => worktree === 'in-use' && !away && lacksClaim(project, id))
      .map(({ id }) => id),
    events: isOurLog && captured(log, /^- timestamp: "(.+)"\n/gm).some((time) => !times.has(time)),
  };
}

const lacksClaim = (project: Project, id: string): boolean =>
  existsSync(join(worktreeOf(project, id), '.git')) &&
  readCopied(project, `claims/${id}.json`) === undefined;

/** Looks at every file of the store, and mends what is damaged or missing. */
export function mendStore(project: Project): void {
  const { files, tasks, claims, events } = findLosses(project);
  if (files.length || tasks.length || claims.length || events) rebuildLost(project);
  // Last, because this copy shows that the store has been looked at.
  mendPair(project, 'project.json');
}
