import { notFoundError } from '../../domain/engine/errors.js';
import { quoted } from '../../domain/wording.js';
import { commandPipelineAt } from '../client/pipeline-commands.js';
import { LizaCommand, type Outcome } from '../shared/base.js';
import { requiredArg } from '../shared/flags.js';

export default class SetDiscoveryDisposition extends LizaCommand<typeof SetDiscoveryDisposition> {
  static override summary = 'Say what becomes of something that an agent discovered.';
  static override examples = [
    'liza set-discovery-disposition disc-1 deferred',
    'liza set-discovery-disposition disc-1 fix-cache',
  ];
  static override args = {
    id: requiredArg("The discovery's id, from liza get discovered."),
    disposition: requiredArg('The task that deals with it, deferred or dismissed.'),
  };

  protected async perform(): Promise<Outcome> {
    const { id, disposition } = this.args;
    const place = await this.place();
    if (!place.ledger.pipelineState().discoveries.some((one) => one.id === id)) {
      const message = `There is no discovery ${quoted(id)}. liza get discovered lists them.`;
      throw notFoundError(message);
    }
    await commandPipelineAt(place, { type: 'dispose', id, disposition });
    return { result: { id, disposition }, text: 'Recorded.' };
  }
}
