import { reasonFlag, type Outcome, type Place } from '../shared/base.js';
import { pause } from '../client/holding.js';
import { GroupCommand } from '../features/repos/command.js';
import { inEach, together } from '../features/repos/together.js';
import { Session } from '../client/session.js';

export default class Pause extends GroupCommand<typeof Pause> {
  static override summary = 'Start no further run or merge. Agents at work finish their turn.';
  static override examples = ['liza pause --reason "I am changing the schema"'];
  static override flags = { reason: reasonFlag };

  protected async perform(): Promise<Outcome> {
    const group = await this.group();
    if (!group) return this.pauseIn(await this.place());
    const unused = { result: { mode: 'idle' }, text: 'Nothing is running.' };
    const parts = await inEach(group.members, async (member) =>
      member.ledger.record() ? this.pauseIn(member) : unused,
    );
    return together(group, parts);
  }

  private async pauseIn(place: Place): Promise<Outcome> {
    const session = await Session.open(place);
    await pause(session, this.flags.reason);
    const mode = session.ledger.record()?.mode;
    return { result: { mode }, text: `The project is ${mode}. Next: liza resume` };
  }
}
