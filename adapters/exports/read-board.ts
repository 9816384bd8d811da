import { dirname } from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';
import type { BoardFile } from '../../domain/board/board-file.js';
import { parseBoardYaml } from '../../domain/board/board-yaml.js';
import { figure, list, Mapping, optional, Text, Time } from '../../domain/board/cells.js';
import { PipelineSections, pipelineStateIn } from '../../domain/board/exported-pipeline.js';
import { ExportedCommandRuns, ExportedTask } from '../../domain/board/exported-task.js';
import { LizaError, messageOf, stateError } from '../../domain/engine/errors.js';
import { exportPath } from '../store/export-file.js';
import type { Ledger } from '../store/ledger.js';
import { sha256 } from '../store/texts.js';
import { readText } from '../system/files.js';
import { readUserFile } from '../system/user-file.js';
import { archivePath, EXPORT_FORMAT } from './state.js';

const EXPORT_LIMIT_BYTES = 200 * 1024 * 1024;

const Stub = z.object({
  terminal_archive: z.object({ sha256: z.string().regex(/^[0-9a-f]{64}$/) }),
});
const Agent = z.object({
  role: Text,
  status: Text.transform((status) => status?.trim().toUpperCase()),
  current_task: Text,
  lease_expires: Time,
  pid: figure(z.number().int().positive()).optional().catch(undefined),
});
const Version = z.object({ version: figure().default(1) });
const Board = PipelineSections.extend({
  project: Text,
  tasks: list(z.unknown()),
  command_runs: ExportedCommandRuns,
  agents: optional(z.record(z.string(), Agent)),
  config: optional(Mapping),
});

export const exportFile = ({ project }: Ledger): string => exportPath(project);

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

/** Reads Liza's own export or upstream's board. Undefined if there is no such file. */
export async function readBoardFile(file: string): Promise<BoardFile | undefined> {
  const text = await readUserFile(file, EXPORT_LIMIT_BYTES);
  if (text === undefined) return undefined;
  let where = '';
  try {
    const written = parseBoardYaml(text, file) ?? {};
    const { version } = Version.parse(written);
    if (version > EXPORT_FORMAT) {
      throw stateError(`${file} has format ${version}. Upgrade Liza.`);
    }
    if (!Object.hasOwn(written, 'tasks')) throw new Error('it has no key "tasks"');
    const board = Board.parse(written);
    const tasks: ExportedTask[] = [];
    for (const row of board.tasks) {
      where = `task ${tasks.length + 1}: `;
      tasks.push(ExportedTask.parse(await unarchived(file, row)));
    }
    const isUpstream = !board.project;
    if (isUpstream && board.goal) board.goal.isPlanned ||= tasks.length > 0;
    const agents = Object.entries(board.agents ?? {}).map(([id, agent]) => ({ id, ...agent }));
    const { command_runs: commandRuns, config } = board;
    return {
      isUpstream,
      tasks,
      commandRuns,
      pipelineState: pipelineStateIn(board, tasks),
      agents,
      config,
    };
  } catch (error) {
    if (error instanceof LizaError) throw error;
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    const cause = issue
      ? `${issue.path.join('.')} ${issue.message}`
      : messageOf(error).split('\n')[0];
    throw stateError(
      `${file} cannot be read as a board (${where}${cause}). Mend it, or use an earlier copy.`,
    );
  }
}
