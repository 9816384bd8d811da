import { messageOf } from '../../domain/errors.js';
import { isBusy } from '../../domain/project/project.js';
import { stopWorker } from '../../worker/control.js';
import { anyWorker } from '../../worker/presence.js';
import { stopServer } from '../../worker/server/embedded.js';
import { LizaCommand, type Outcome } from '../base.js';
import { stop } from '../holding.js';

export default class Down extends LizaCommand<typeof Down> {
  static override summary =
    "Stop the project's agents and worker, and the server if no one needs it.";

  protected async perform(): Promise<Outcome> {
    const place = await this.place();
    const wasBusy = isBusy(place.ledger.record());
    if (wasBusy) {
      // The agents are ended even when this fails, and the rest must still go down.
      await stop(place, 'liza down').catch((error: unknown) => this.say(messageOf(error)));
    }
    const worker = await stopWorker(place.project);
    const server = await stopServer(anyWorker);
    const ended = [wasBusy && 'the agents', worker && 'the worker', server && 'the server'];
    return {
      result: { stopped: wasBusy, worker, server },
      text: ended.some(Boolean)
        ? `Ended ${ended.filter(Boolean).join(', ')}. All work is kept.`
        : 'Nothing was running.',
    };
  }
}
