import { dirname, join } from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';
import { LizaError, messageOf } from '../../domain/errors.js';
import { assertTaskId } from '../../domain/input/task-id.js';
import { readText } from '../system/files.js';
import { readUserFile } from '../system/user-file.js';
import { archivePath, EXPORT_FORMAT } from './export-state.js';
import type { Ledger } from './ledger.js';
import { sha256 } from './store.js';

const EXPORT_LIMIT_BYTES = 200 * 1024 * 1024;

const Text = z
  .string()
  .nullish()
  .transform((text) => text ?? undefined);
const list = <Item extends z.ZodType>(item: Item) =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
const Count = z.number().nonnegative().default(0);

const ExportedRun = z.object({
  step: Count,
  role_type: z.enum(['doer', 'reviewer']),
  agent: z.string(),
  provider: z.string(),
  model: Text,
  vendor: Text,
  started: z.string(),
  ended: z.string(),
  outcome: z.string(),
  input_tokens: Count,
  cached_tokens: Count,
  output_tokens: Count,
  cost_usd: Count,
  unpriced_runs: Count,
});

const ExportedTask = z.object({
  id: z.string(),
  status: z.string().trim().toUpperCase(),
  description: z.string(),
  done_when: Text,
  type: Text.transform((type) => type?.trim().toLowerCase()),
  role_pair: Text,
  priority: z.number().int().default(1),
  created: Text,
  spec_ref: Text,
  scope: Text,
  depends_on: list(z.string()),
  iteration: Count,
  review_cycles_total: Count,
  base_commit: Text,
  review_commit: Text,
  merge_commit: Text,
  revert_commit: Text,
  rejection_reason: Text,
  blocked_reason: Text,
  blocked_questions: list(z.string()),
  superseded_by: list(z.string()),
  rescope_reason: Text,
  saved_refs: list(z.string()),
  runs: list(ExportedRun),
  history: list(
    z.object({ time: z.string(), event: z.string(), agent: Text, reason: Text, commit: Text }),
  ),
});
export type ExportedTask = z.infer<typeof ExportedTask>;

const Stub = z.object({
  terminal_archive: z.object({ sha256: z.string().regex(/^[0-9a-f]{64}$/) }),
});
const Board = z.object({ version: z.number().default(1), tasks: list(z.unknown()) });

export const exportFile = ({ project }: Ledger): string =>
  join(project.root, '.liza', 'state.yaml');

async function unarchived(file: string, row: unknown): Promise<unknown> {
  const hash = Stub.safeParse(row).data?.terminal_archive.sha256;
  if (!hash) return row;
  const path = archivePath(dirname(file), hash);
  const object = await readText(path);
  if (object === undefined || sha256(object) !== hash) {
    throw new Error(`${path} is missing or was changed, and it holds one of the tasks`);
  }
  return parse(z.object({ value_yaml: z.string() }).parse(JSON.parse(object)).value_yaml);
}

/** The tasks of an export, archived ones too. Undefined if there is no such file. */
export async function readExport(file: string): Promise<ExportedTask[] | undefined> {
  const text = await readUserFile(file, EXPORT_LIMIT_BYTES);
  if (text === undefined) return undefined;
  let where = '';
  try {
    const board = Board.parse(parse(text));
    if (board.version > EXPORT_FORMAT) {
      throw new LizaError('state_schema', `${file} has format ${board.version}. Upgrade Liza.`);
    }
    const tasks: ExportedTask[] = [];
    for (const row of board.tasks) {
      where = `task ${tasks.length + 1}: `;
      tasks.push(ExportedTask.parse(await unarchived(file, row)));
    }
    for (const { id } of tasks) assertTaskId(id);
    return tasks;
  } catch (error) {
    if (error instanceof LizaError) throw error;
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    const cause = issue
      ? `${issue.path.join('.')} ${issue.message}`
      : messageOf(error).split('\n')[0];
    throw new LizaError(
      'state_schema',
      `${file} cannot be read as a board (${where}${cause}). Mend it, or use an earlier copy.`,
    );
  }
}

/** An export without a ledger is the only record of its board, so nothing may write over it. */
export async function assertNoStrayExport(ledger: Ledger): Promise<void> {
  if (ledger.record() || ledger.ids().length) return;
  if (!(await readExport(exportFile(ledger)))?.length) return;
  throw new LizaError(
    'state_schema',
    '.liza/state.yaml holds a board that this repository does not know. ' +
      'Take it over with liza import, or move the file away to start afresh.',
  );
}
