import { Session } from '../client/session.js';
import { announce, settingsForRun, start, startFlags, startOptionsOf } from '../client/starting.js';
import { LizaCommand, type Outcome } from '../shared/base.js';
import { reasonFlag } from '../shared/flags.js';

export default class Start extends LizaCommand<typeof Start> {
  static override summary = 'Work in the background, on tasks that are added later too.';
  static override examples = ['liza start', 'liza start --until 07:00'];
  static override flags = { reason: reasonFlag, ...startFlags };

  protected async perform(): Promise<Outcome> {
    const options = startOptionsOf(this.flags, false);
    const place = await this.place();
    const settings = await settingsForRun(place);
    await announce(place, settings, options.until);
    const session = await Session.open(place, { forAgents: true });
    await start(session, settings, {
      ...options,
      reason: this.flags.reason,
    });
    return {
      result: { mode: 'running' },
      text: 'Liza is working in the background. Next: liza status',
    };
  }
}
