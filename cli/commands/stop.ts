import { stop } from '../client/holding.js';
import { GroupCommand } from '../features/repos/command.js';
import type { Outcome } from '../shared/base.js';
import { reasonFlag } from '../shared/flags.js';

export default class Stop extends GroupCommand<typeof Stop> {
  static override summary =
    'End every agent and check now. Their files and conversations are kept.';
  static override examples = ['liza stop --reason "Wrong branch"'];
  static override flags = { reason: reasonFlag };

  protected perform(): Promise<Outcome> {
    return this.inAll(async (place) => {
      if (!place.ledger.record()) return { result: { mode: 'idle' }, text: 'Nothing is running.' };
      await stop(place, this.flags.reason);
      return { result: { mode: 'stopped' }, text: 'Stopped. All work is kept. Next: liza run' };
    });
  }
}
