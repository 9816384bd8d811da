import { endOrphans, processListOf } from '../../adapters/jobs/process-list.js';
import { assertNoOtherHome } from '../../adapters/project/other-home.js';
import { anyWorker, liveWorker } from '../../adapters/project/worker-presence.js';
import { messageOf } from '../../domain/engine/errors.js';
import { isBusy } from '../../domain/engine/project/project.js';
import { stopWorker } from '../../worker/control.js';
import { stopServer } from '../../worker/server/embedded.js';
import { stop } from '../client/holding.js';
import { GroupCommand } from '../features/repos/command.js';
import { inEach, together } from '../features/repos/together.js';
import { stopPage } from '../features/web/presence.js';
import type { Outcome, Place } from '../shared/base.js';

type Ended = Record<'stopped' | 'worker', boolean> & { server?: boolean; page?: boolean };

function outcomeOf(result: Ended): Outcome & { result: Ended } {
  const { stopped, worker, server, page } = result;
  const ended = [
    stopped && 'the agents',
    worker && 'the worker',
    server && 'the server',
    page && 'the page',
  ];
  const text = ended.some(Boolean)
    ? `Ended ${ended.filter(Boolean).join(', ')}. All work is kept.`
    : 'Nothing was running.';
  return { result, text };
}

async function bringDown(place: Place): Promise<Ended> {
  const { project, ledger } = place;
  await assertNoOtherHome(project);
  const stopped = isBusy(ledger.record());
  const hadWorker = (await liveWorker(project)) !== undefined;
  if (stopped) {
    // Whatever fails here, the rest must still go down.
    await stop(place, 'liza down').catch((error: unknown) => place.say(messageOf(error)));
  }
  const hadOrphans = await endOrphans(processListOf(project));
  return { stopped, worker: (await stopWorker(project)) || hadWorker || hadOrphans };
}

export default class Down extends GroupCommand<typeof Down> {
  static override summary =
    "Stop the project's agents and worker, the page, and the server if no one needs it.";
  static override examples = ['liza down'];

  protected async perform(): Promise<Outcome> {
    const page = (await stopPage()) || undefined;
    const group = await this.group();
    if (!group) {
      if (page && (await this.isOutside()))
        return outcomeOf({
          stopped: false,
          worker: false,
          server: await stopServer(anyWorker),
          page,
        });
      const ended = await bringDown(await this.place());
      return outcomeOf({ ...ended, server: await stopServer(anyWorker), page });
    }
    const parts = await inEach(group.members, async (member) => outcomeOf(await bringDown(member)));
    const inAny = (key: keyof Ended): boolean => parts.some(({ outcome }) => outcome.result[key]);
    const server = await stopServer(anyWorker);
    const whole = together(group, parts, {
      stopped: inAny('stopped'),
      worker: inAny('worker'),
      server,
      page,
    });
    return {
      ...whole,
      text: whole.text + (server ? '\nEnded the server.' : '') + (page ? '\nEnded the page.' : ''),
    };
  }
}
