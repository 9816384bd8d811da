import { readNamedFile } from '../../adapters/system/user-file.js';
import { parseTaskList } from '../../domain/input/task-list.js';
import { addTasks } from '../client/adding.js';
import { LizaCommand, type Outcome } from '../shared/base.js';
import { requiredFlag } from '../shared/flags.js';

const FILE_LIMIT_BYTES = 20 * 1024 * 1024;

export default class AddTasks extends LizaCommand<typeof AddTasks> {
  static override summary = 'Add a list of tasks, all of them or none.';
  static override examples = ['liza add-tasks --tasks-file tasks.yaml'];
  static override flags = {
    'tasks-file': requiredFlag(
      'FILE',
      'A JSON or YAML list of {id, desc, done, …}, or a Markdown checklist.',
      { aliases: ['file'] },
    ),
  };

  protected async perform(): Promise<Outcome> {
    const file = this.flags['tasks-file'];
    const place = await this.place();
    const text = await readNamedFile(this.pathOf(file), '--tasks-file', FILE_LIMIT_BYTES);
    return addTasks(place, parseTaskList(text, file));
  }
}
