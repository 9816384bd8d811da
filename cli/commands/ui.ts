import { serverError } from '../../domain/engine/errors.js';
import { exportUpdate } from '../../workflows/shared/messages.js';
import { Session } from '../client/session.js';
import { LizaCommand, type Outcome } from '../shared/base.js';
import { optionalArg } from '../shared/flags.js';
import { taskNamed } from '../shared/tasks.js';
import { webAddress } from '../shared/web-ui.js';

export default class Ui extends LizaCommand<typeof Ui> {
  static override summary =
    "Print the address of the project, or of one task, in Temporal's Web UI.";
  static override description =
    "It starts the server and the worker, since the page needs both. A workflow's User Metadata tab tells its story.";
  static override examples = ['liza ui', 'liza ui sum'];
  static override args = { task: optionalArg('The task id.') };

  protected async perform(): Promise<Outcome> {
    const place = await this.place();
    const task = this.args.task === undefined ? undefined : taskNamed(place.ledger, this.args.task);
    const session = await Session.open(place);
    const { project, endpoint } = session;
    const url = webAddress(endpoint, project, task?.id);
    if (!url) {
      const message = `Liza does not know the Web UI of ${endpoint.address}. Set LIZA_TEMPORAL_UI.`;
      throw serverError(message);
    }
    await session.update(exportUpdate, { rebuild: false });
    return { result: { url }, text: url, isAnswer: true };
  }
}
