import { shownText } from '../../adapters/store/texts.js';
import { readNamedFile } from '../../adapters/system/user-file.js';
import { headline, listSome } from '../../domain/engine/text.js';
import { readTaskFile } from '../../domain/task-lists/task-file.js';
import { addTasks } from '../client/adding.js';
import { LizaCommand, type Outcome } from '../shared/base.js';
import { requiredFlag } from '../shared/flags.js';
import { fromRepositoryTop } from '../shared/typed-paths.js';

const FILE_LIMIT_BYTES = 20 * 1024 * 1024;

export default class AddTasks extends LizaCommand<typeof AddTasks> {
  static override summary = 'Add a list of tasks, all of them or none.';
  static override examples = ['liza add-tasks --tasks-file tasks.yaml'];
  static override flags = {
    'tasks-file': requiredFlag(
      'FILE',
      "JSON or YAML of {id, desc, done, …}, a checklist, a numbered list, a CSV, or a planning tool's file.",
      { aliases: ['file'] },
    ),
  };

  protected async perform(): Promise<Outcome> {
    const file = this.flags['tasks-file'];
    const place = await this.place();
    const text = await readNamedFile(this.pathOf(file), '--tasks-file', FILE_LIMIT_BYTES);
    const board = place.ledger
      .allTasks()
      .map(({ id, description }) => ({ id, description: shownText(place.project, description) }));
    const fromTop = await fromRepositoryTop(place, this.pathOf(file));
    const { drafts, leftOut } = readTaskFile(text, fromTop ?? file, board);
    const added = drafts.length
      ? await addTasks(place, drafts)
      : { result: { added: [] }, text: `${file} has no new task.` };
    const lines = Object.entries(leftOut).map(
      ([reason, titles]) =>
        `Left out as ${reason} (${titles.length}): ${listSome(
          titles.map((title) => headline(title, 40)),
          3,
        )}`,
    );
    return {
      result: { ...added.result, ...(lines.length && { left_out: leftOut }) },
      text: [...lines, added.text].join('\n'),
    };
  }
}
