import { LizaCommand, reasonFlag, type Outcome } from '../base.js';
import { pause } from '../holding.js';
import { Session } from '../session.js';

export default class Pause extends LizaCommand<typeof Pause> {
  static override summary = 'Start no further run or merge. Agents at work finish their turn.';
  static override flags = { reason: reasonFlag };

  protected async perform(): Promise<Outcome> {
    const session = await Session.open(await this.place());
    await pause(session, this.flags.reason);
    const mode = session.ledger.record()?.mode;
    return { result: { mode }, text: `The project is ${mode}. Next: liza resume` };
  }
}
