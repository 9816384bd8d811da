import { saveSettings } from '../../adapters/records/settings.js';
import { needsYou, overviewOf } from '../client/overview.js';
import { commandPipeline } from '../client/pipeline-commands.js';
import { Session } from '../client/session.js';
import { announceBilling, baseFlags, settingsForRun, start } from '../client/starting.js';
import { GroupCommand } from '../features/repos/command.js';
import type { Outcome, Place } from '../shared/base.js';

export default class Resume extends GroupCommand<typeof Resume> {
  static override summary =
    'Go on in the background after a pause, a stop, a checkpoint or a hold.';
  static override examples = ['liza resume', 'liza resume --allow-red-base'];
  static override flags = baseFlags;

  protected perform(): Promise<Outcome> {
    return this.inAll((place) => this.resumeIn(place));
  }

  private async resumeIn(place: Place): Promise<Outcome> {
    const { mode = 'idle', run: last } = place.ledger.record() ?? {};
    const { sprint, breaker, waiting } = place.ledger.pipelineState();
    const isHeld = Boolean(sprint.checkpoint ?? breaker.tripped ?? waiting[0]);
    if (mode === 'idle' && !last && !isHeld) {
      return { result: { mode: 'idle' }, text: 'Nothing is paused. Next: liza run' };
    }
    const settings = await settingsForRun(place);
    await announceBilling(place, settings);
    const session = await Session.open(place, { forAgents: true });
    if (isHeld) {
      await saveSettings(session.project, settings);
      await commandPipeline(session, {
        type: 'resume',
        afterPause: mode === 'paused' || mode === 'stopped',
      });
    }
    await start(session, settings, {
      untilSettled: last?.untilSettled ?? true,
      // A pause does not lift the time limit of the run that it interrupted.
      until: Date.parse(last?.until ?? '') > Date.now() ? last?.until : undefined,
      bringBase: last?.bringBase ?? true,
      allowRedBase: this.flags['allow-red-base'] || Boolean(last?.allowRedBase),
      accept: this.flags.accept,
    });
    if (session.ledger.record()?.damageHold) {
      const overview = await overviewOf(session.ledger);
      const result = { mode: overview.mode, holds: overview.holds };
      return { result, text: needsYou(overview).join('\n'), needsPerson: true };
    }
    return {
      result: { mode: 'running' },
      text: 'Resumed. Next: liza status, or liza run to watch',
    };
  }
}
