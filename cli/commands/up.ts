import { liveWorker } from '../../adapters/project/worker-presence.js';
import { exportUpdate } from '../../workflows/shared/messages.js';
import { LizaCommand, type Outcome } from '../shared/base.js';
import { Session } from '../client/session.js';

export default class Up extends LizaCommand<typeof Up> {
  static override summary = "Start the Temporal server and the project's worker in the background.";
  static override description =
    'Other commands start them when needed. They end after 30 idle minutes (LIZA_IDLE_SECONDS).';
  static override examples = ['liza up'];

  protected async perform(): Promise<Outcome> {
    const session = await Session.open(await this.place(), { forAgents: true });
    await session.update(exportUpdate, { rebuild: false });
    const { address, namespace, uiUrl } = session.endpoint;
    const worker = await liveWorker(session.project);
    return {
      result: {
        project: session.project.id,
        address,
        namespace,
        ui: uiUrl,
        worker_pid: worker?.pid,
      },
      text: `The worker is running, on ${address}.${uiUrl ? ` Web UI: ${uiUrl}` : ''}`,
    };
  }
}
