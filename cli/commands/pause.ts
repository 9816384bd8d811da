import { pause } from '../client/holding.js';
import { Session } from '../client/session.js';
import { GroupCommand } from '../features/repos/command.js';
import type { Outcome } from '../shared/base.js';
import { reasonFlag } from '../shared/flags.js';

export default class Pause extends GroupCommand<typeof Pause> {
  static override summary = 'Start no further run or merge. Agents at work finish their turn.';
  static override examples = ['liza pause --reason "I am changing the schema"'];
  static override flags = { reason: reasonFlag };

  protected perform(): Promise<Outcome> {
    return this.inAll(async (place, isMember) => {
      if (isMember && !place.ledger.record())
        return { result: { mode: 'idle' }, text: 'Nothing is running.' };
      const session = await Session.open(place);
      await pause(session, this.flags.reason);
      const mode = session.ledger.record()?.mode;
      return { result: { mode }, text: `The project is ${mode}. Next: liza resume` };
    });
  }
}
