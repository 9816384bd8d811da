import { exportFile, readBoardFile } from '../../adapters/exports/read-board.js';
import { resolveSettings } from '../../adapters/project/resolve-settings.js';
import { readPipeline } from '../../adapters/project/user-config.js';
import { notFoundError, validationError } from '../../domain/engine/errors.js';
import { exportUpdate } from '../../workflows/shared/messages.js';
import { Session } from '../client/session.js';
import { fileFaults, liveFaults } from '../features/import/check-board.js';
import { LizaCommand, type Outcome } from '../shared/base.js';
import { optionalArg, switchFlag } from '../shared/flags.js';

type Faults = Promise<{ message: string }[] | undefined>;

export default class Validate extends LizaCommand<typeof Validate> {
  static override summary = "Check the config, the pipeline, and the board's rules.";
  static override description = 'The board is also held against git.';
  static override examples = ['liza validate', 'liza validate backup/state.yaml'];
  static override args = { file: optionalArg("An export, or upstream's board, to check instead.") };
  static override flags = {
    'skip-spec-check': switchFlag("Do not look for an upstream board's specs."),
    repair: switchFlag("First write the live board's exports again."),
  };

  protected async perform(): Promise<Outcome> {
    const { file } = this.args;
    const faults = await (file === undefined ? this.ofProject() : this.ofFile(this.pathOf(file)));
    if (!faults) throw notFoundError(`There is no file ${file}. Check the path.`);
    if (!faults.length) return { result: { valid: true }, text: 'VALID' };
    const error = validationError(faults.map(({ message }) => message).join('\n'));
    throw Object.assign(error, { details: { faults } });
  }

  private async ofProject(): Faults {
    const place = await this.place();
    const { project, repository, ledger } = place;
    const { config, baseBranch } = await resolveSettings(project, repository.top);
    const pipeline = await readPipeline(project.root);
    // A board that has not been imported yet is the only one there is.
    if (!ledger.record() && !ledger.ids().length)
      return (await this.ofFile(exportFile(ledger))) ?? [];
    if (this.flags.repair)
      await (await Session.open(place)).update(exportUpdate, { rebuild: true });
    return liveFaults(ledger, pipeline, [config.integrationBranch, baseBranch]);
  }

  private async ofFile(file: string): Faults {
    const board = await readBoardFile(file);
    if (!board) return undefined;
    if (this.flags.repair) {
      this.say('--repair changes no file. liza import drops all claims and leases by itself.');
    }
    const checksSpecs = !this.flags['skip-spec-check'];
    return fileFaults(board, { file, folder: this.pathOf('.'), checksSpecs });
  }
}
