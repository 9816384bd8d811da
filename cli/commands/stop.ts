import { reasonFlag, type Outcome, type Place } from '../shared/base.js';
import { stop } from '../client/holding.js';
import { GroupCommand } from '../features/repos/command.js';
import { inEach, together } from '../features/repos/together.js';

export default class Stop extends GroupCommand<typeof Stop> {
  static override summary =
    'End every agent and check now. Their files and conversations are kept.';
  static override examples = ['liza stop --reason "Wrong branch"'];
  static override flags = { reason: reasonFlag };

  protected async perform(): Promise<Outcome> {
    const group = await this.group();
    if (!group) return this.stopIn(await this.place());
    return together(group, await inEach(group.members, (member) => this.stopIn(member)));
  }

  private async stopIn(place: Place): Promise<Outcome> {
    if (!place.ledger.record()) return { result: { mode: 'idle' }, text: 'Nothing is running.' };
    await stop(place, this.flags.reason);
    return { result: { mode: 'stopped' }, text: 'Stopped. All work is kept. Next: liza run' };
  }
}
