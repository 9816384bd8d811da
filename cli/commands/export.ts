import { fileError } from '../../domain/engine/errors.js';
import { exportUpdate } from '../../workflows/shared/messages.js';
import { Session } from '../client/session.js';
import { LizaCommand, type Outcome } from '../shared/base.js';

const FILES = ['state.yaml', 'log.yaml', 'alerts.log'].map((name) => `.liza/${name}`);

export default class Export extends LizaCommand<typeof Export> {
  static override summary = 'Write the board in .liza/ again from the workflows.';
  static override examples = ['liza export'];

  protected async perform(): Promise<Outcome> {
    const session = await Session.open(await this.place());
    await session.update(exportUpdate, { rebuild: true });
    const fault = session.ledger.record()?.exportFault;
    if (fault) throw fileError(fault);
    return { result: { files: FILES }, text: `Wrote ${FILES.join(', ')} and the archive.` };
  }
}
