import { cp } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { lineOf, withImportedLine } from '../../adapters/branches/lines.js';
import { exportFile, readBoardFile } from '../../adapters/exports/read-board.js';
import { Git } from '../../adapters/git/git.js';
import { openProject } from '../../adapters/project/project.js';
import { resolveSettings } from '../../adapters/project/resolve-settings.js';
import { landingsIn, revive } from '../../adapters/project/revive.js';
import { readPipeline } from '../../adapters/project/user-config.js';
import { saveSettings, type Settings } from '../../adapters/records/settings.js';
import { adoptRuns } from '../../adapters/runs/command-ledger.js';
import { mendStore } from '../../adapters/store/mend.js';
import type { BoardFile } from '../../domain/board/board-file.js';
import { outputFaults, stillWaits, structureFaults } from '../../domain/board/board-rules.js';
import type { ExportedTask } from '../../domain/board/exported-task.js';
import { takeOver } from '../../domain/board/takeover.js';
import { unknownStatuses } from '../../domain/board/upstream-rules.js';
import { notFoundError, validationError } from '../../domain/engine/errors.js';
import { count } from '../../domain/engine/text.js';
import { type Pipeline, rolePairOf } from '../../domain/input/pipeline/pipeline.js';
import { refuseBatch } from '../../domain/scheduling/dependencies.js';
import { exportUpdate } from '../../workflows/shared/messages.js';
import { sendApplicants } from '../client/adding.js';
import { commandPipeline, nextAfterPipelineCommand } from '../client/pipeline-commands.js';
import { Session } from '../client/session.js';
import { settingsForRun } from '../client/starting.js';
import { forgetLostTasks } from '../features/run/lost-tasks.js';
import { adoptUpstreamFolder } from '../features/setup/upstream-folder.js';
import { signalCommandSpend } from '../features/spending/telling.js';
import { LizaCommand, type Outcome, type Place } from '../shared/base.js';
import { optionalArg } from '../shared/flags.js';

/** The tasks that the ledger lacks. It throws, before anything is written, if they cannot join it. */
function missingTasks(
  { ledger }: Place,
  file: string,
  board: BoardFile,
  pipeline: Pipeline,
): ExportedTask[] {
  const rows = board.tasks.filter(({ id }) => !ledger.task(id) && !ledger.wasDeleted(id));
  const known = new Set([...ledger.ids(), ...rows.map(({ id }) => id)]);
  // A task that was deleted after it merged leaves its name behind.
  const missing = rows.map((row) => ({
    ...row,
    depends_on: row.depends_on.filter((id) => known.has(id) || stillWaits(row, pipeline)),
  }));
  const faults = [
    ...structureFaults(missing, { pipeline, known: ledger.ids() }),
    ...outputFaults(missing, pipeline),
    ...(board.isUpstream ? unknownStatuses(missing, pipeline) : []),
  ];
  const edges = missing.map(({ id, depends_on }) => ({ id, dependsOn: depends_on }));
  const refused =
    faults.map(({ message }) => message).join('\n') || refuseBatch(edges, ledger.ids());
  if (refused) throw validationError(`${file} cannot be imported.\n${refused}`);
  return missing;
}

/** A running project would find the goal without its tasks, and end it. */
function assertMayAdopt({ ledger }: Place, { pipelineState }: BoardFile): void {
  if (ledger.record()?.mode !== 'running' || !pipelineState.goal || ledger.pipelineState().goal)
    return;
  throw validationError('A goal cannot be imported while the project runs. Run liza pause first.');
}

/** To import a board is to ask that Liza go on with the branch that has its merged work. */
async function settingsOnBoardsBranch(
  place: Place,
  board: BoardFile,
): Promise<Settings | undefined> {
  const merges = board.tasks.flatMap(({ merge_commit }) => merge_commit ?? []);
  if (!merges.length) return undefined;
  const settings = await settingsForRun(place, false);
  const named = board.config?.integration_branch;
  const branch = typeof named === 'string' ? named : lineOf(settings).name;
  return withImportedLine(new Git(place.project.root), settings, { branch, merges });
}

export default class Import extends LizaCommand<typeof Import> {
  static override summary = "Rebuild a lost board from its export, or take over the Go Liza's.";
  static override examples = ['liza import', 'liza import backup/state.yaml'];
  static override args = { file: optionalArg('The export. The default is .liza/state.yaml.') };

  protected async perform(): Promise<Outcome> {
    const place = await this.place();
    const { ledger, repository } = place;
    // What the store can get back by itself is no import's to add.
    mendStore(place.project);
    const file = this.args.file === undefined ? exportFile(ledger) : this.pathOf(this.args.file);
    const read = await readBoardFile(file);
    if (!read && (this.args.file !== undefined || !ledger.record())) {
      throw notFoundError(`There is no export at ${file}. Give the path of one.`);
    }
    const pipeline = await readPipeline(place.project.root);
    const board = read?.isUpstream ? takeOver(read, pipeline) : read;
    const missing = (board ? missingTasks(place, file, board, pipeline) : []).map((row) => ({
      row,
      pair: rolePairOf(pipeline, row.role_pair),
    }));
    if (board && missing.length) assertMayAdopt(place, board);
    const isUpstream = board?.isUpstream ?? false;
    const takeover = board?.isUpstream ? await adoptUpstreamFolder(place, file, board) : undefined;
    const adopted = board && (await settingsOnBoardsBranch(place, board));
    const settings = adopted ?? (await resolveSettings(place.project, repository.top));

    // The project writes a new export as soon as it starts, and this one may be all there is.
    if (
      board &&
      !isUpstream &&
      (missing.length || !ledger.hasPipelineState()) &&
      file === exportFile(ledger)
    ) {
      await cp(file, join(dirname(file), `state.before-import.${Date.now()}.yaml`));
    }
    await forgetLostTasks(
      place,
      missing.map(({ row }) => row.id),
    );
    const project = await openProject(repository);
    if (adopted) await saveSettings(project, adopted);
    const context = { project, settings, git: new Git(project.root) };
    const landings = await landingsIn(context);
    const applicants = [];
    for (const { row, pair } of missing) {
      applicants.push(
        await revive(context, row, { pair, isUpstream, landing: landings.get(row.id) }),
      );
    }
    if (board) await adoptRuns(ledger, board.commandRuns);
    const session = await Session.open(place, { isImport: true });
    await signalCommandSpend(session);
    // Before the tasks, so that no transition of theirs fires again.
    if (board)
      await commandPipeline(session, { type: 'adopt', pipelineState: board.pipelineState });
    const imported = applicants.length ? await sendApplicants(session, applicants) : [];
    const { goal, waiting = [] } = board?.pipelineState ?? {};
    // A transition can be known to wait only once its task is there.
    if (imported.length && waiting.length)
      await commandPipeline(session, { type: 'adopt', pipelineState: { waiting } });
    if (goal && imported.length && goal.id !== ledger.pipelineState().goal?.id) {
      place.say("Kept this project's goal and sprint, and left out the board's.");
    }
    await session.update(exportUpdate, { rebuild: true });
    const tasks = session.ledger.ids().length;
    return {
      result: { tasks, imported, ...takeover },
      text: `The board has ${count(tasks, 'task')}. Next: ${nextAfterPipelineCommand(place)}`,
    };
  }
}
