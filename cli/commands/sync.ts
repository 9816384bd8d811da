import { saveSettings } from '../../activities/project/settings.js';
import { limitsOf } from '../../domain/limits.js';
import { syncUpdate } from '../../workflows/messages.js';
import { LizaCommand, type Outcome } from '../base.js';
import { Progress } from '../progress.js';
import { Session } from '../session.js';
import { baseFlags, settingsForRun } from '../starting.js';

export default class Sync extends LizaCommand<typeof Sync> {
  static override summary = 'Bring your newer commits into the integration branch, checked first.';
  static override flags = baseFlags;

  protected async perform(): Promise<Outcome> {
    const place = await this.place();
    const settings = await settingsForRun(place, false);
    const session = await Session.open(place, { forAgents: true });
    const progress = new Progress(session.ledger, this.say, this.flags);
    await progress.skipThePast();
    await saveSettings(session.project, settings);

    let isOver = false;
    const syncing = session.update(syncUpdate, {
      limits: limitsOf(settings.config),
      bringBase: true,
      allowRedBase: this.flags['allow-red-base'],
      accept: this.flags.accept,
    });
    const [result] = await Promise.all([
      syncing.finally(() => (isOver = true)),
      progress.until(() => isOver),
    ]);
    if (result.outcome === 'synced') {
      const current = `${settings.config.integrationBranch} already holds all of ${settings.baseBranch}.`;
      return { result, text: result.summary || current };
    }
    const why =
      result.outcome === 'held'
        ? `${result.hold.reason}\n→ ${result.hold.next}`
        : 'It was stopped.';
    return { result, text: `Nothing was changed. ${why}`, needsPerson: true };
  }
}
