import { LizaCommand, reasonFlag, type Outcome } from '../base.js';
import { stop } from '../holding.js';

export default class Stop extends LizaCommand<typeof Stop> {
  static override summary =
    'End every agent and check now. Their files and conversations are kept.';
  static override flags = { reason: reasonFlag };

  protected async perform(): Promise<Outcome> {
    const place = await this.place();
    if (!place.ledger.record()) return { result: { mode: 'idle' }, text: 'Nothing is running.' };
    await stop(place, this.flags.reason);
    return { result: { mode: 'stopped' }, text: 'Stopped. All work is kept. Next: liza run' };
  }
}
