import { Flags } from '@oclif/core';
import { readUserFile } from '../../adapters/system/user-file.js';
import { LizaError } from '../../domain/engine/errors.js';
import { parseTaskList } from '../../domain/input/task-list.js';
import { addTasks } from '../client/adding.js';
import { LizaCommand, type Outcome } from '../shared/base.js';

const FILE_LIMIT_BYTES = 20 * 1024 * 1024;

export default class AddTasks extends LizaCommand<typeof AddTasks> {
  static override summary = 'Add a list of tasks, all of them or none.';
  static override examples = ['liza add-tasks --tasks-file tasks.yaml'];
  static override flags = {
    'tasks-file': Flags.string({
      summary: 'A JSON or YAML list of {id, desc, done, …}, or a Markdown checklist.',
      helpValue: 'FILE',
      required: true,
      aliases: ['file'],
    }),
  };

  protected async perform(): Promise<Outcome> {
    const file = this.flags['tasks-file'];
    const place = await this.place();
    const text = await readUserFile(this.pathOf(file), FILE_LIMIT_BYTES);
    if (text === undefined) {
      throw new LizaError(
        'not_found',
        `There is no file ${this.pathOf(file)}. Check --tasks-file.`,
      );
    }
    return addTasks(place, parseTaskList(text, file));
  }
}
