import { cp } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { exportFile, readBoardFile } from '../../activities/board/import-board.js';
import { landingsIn, revive } from '../../activities/board/revive.js';
import { Git } from '../../activities/git/git.js';
import { resolveSettings } from '../../activities/project/resolve-settings.js';
import { readPipeline } from '../../activities/project/user-config.js';
import { LizaError } from '../../domain/errors.js';
import { rolePairOf } from '../../domain/input/pipeline.js';
import { assertTaskId } from '../../domain/input/task-id.js';
import { refuseBatch } from '../../domain/dependencies.js';
import { count } from '../../domain/text.js';
import { exportUpdate } from '../../workflows/messages.js';
import { sendApplicants } from '../adding.js';
import { LizaCommand, optionalArg, type Outcome } from '../base.js';
import { forgetLostTasks } from '../lost-tasks.js';
import { Session } from '../session.js';

export default class Import extends LizaCommand<typeof Import> {
  static override summary =
    "Rebuild the board from its export and git, after the server's data is lost.";
  static override args = { file: optionalArg('The export. The default is .liza/state.yaml.') };

  protected async perform(): Promise<Outcome> {
    const place = await this.place();
    const { ledger, repository } = place;
    const file = this.args.file === undefined ? exportFile(ledger) : this.pathOf(this.args.file);
    const all = (await readBoardFile(file))?.tasks;
    for (const { id } of all ?? []) assertTaskId(id);
    if (!all && (this.args.file !== undefined || !ledger.record())) {
      throw new LizaError('not_found', `There is no export at ${file}. Give the path of one.`);
    }
    const settings = await resolveSettings(place.project, repository.top);
    const pipeline = await readPipeline(place.project.root);
    const known = new Set([...ledger.ids(), ...(all ?? []).map(({ id }) => id)]);
    const missing = (all ?? [])
      .filter(({ id }) => !ledger.task(id) && !ledger.wasDeleted(id))
      // A task that was deleted after it merged leaves its name behind.
      .map((row) => ({
        ...row,
        depends_on: row.depends_on.filter((id) => known.has(id) || !row.iteration),
      }))
      .map((row) => ({ row, pair: rolePairOf(pipeline, row.role_pair) }));
    const edges = missing.map(({ row }) => ({ id: row.id, dependsOn: row.depends_on }));
    const refused = refuseBatch(edges, ledger.ids());
    if (refused) throw new LizaError('validation', `${file} cannot be imported. ${refused}`);

    // The project writes a new export as soon as it starts, and this one may be all there is.
    if (missing.length && file === exportFile(ledger)) {
      await cp(file, join(dirname(file), `state.before-import.${Date.now()}.yaml`));
    }
    if (missing.length) await forgetLostTasks(place, new Set(missing.map(({ row }) => row.id)));
    const session = await Session.open(place, { isImport: true });
    const workplace = { project: session.project, settings, git: new Git(session.project.root) };
    const landings = await landingsIn(workplace);
    const applicants = [];
    for (const { row, pair } of missing) {
      applicants.push(await revive(workplace, row, { pair, landing: landings.get(row.id) }));
    }
    const imported = applicants.length ? await sendApplicants(session, applicants) : [];
    await session.update(exportUpdate, { rebuild: true });
    const tasks = session.ledger.ids().length;
    return {
      result: { tasks, imported },
      text: `The board has ${count(tasks, 'task')}. Next: liza run`,
    };
  }
}
