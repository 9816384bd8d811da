import { Flags } from '@oclif/core';
import { readUserFile } from '../../adapters/system/user-file.js';
import { LizaError } from '../../domain/engine/errors.js';
import { LizaCommand, optionalArg, requiredArg, type Outcome } from '../shared/base.js';
import { nextAfterPipelineCommand, commandPipelineAt } from '../client/pipeline-commands.js';
import { taskNamed } from '../shared/tasks.js';

const NOTE_LIMIT_BYTES = 4096;

export default class AddHumanNote extends LizaCommand<typeof AddHumanNote> {
  static override summary = "Leave a note for the orchestrator and for a task's next runs.";
  static override description = 'It wakes the orchestrator.';
  static override examples = ['liza add-human-note all "Keep to the standard library"'];
  static override args = {
    task: requiredArg('The task id, or all.'),
    note: optionalArg('The note.'),
  };
  static override flags = {
    'note-file': Flags.string({
      summary: 'A file that holds the note.',
      helpValue: 'FILE',
      aliases: ['file'],
    }),
  };

  protected async perform(): Promise<Outcome> {
    const place = await this.place();
    const { task } = this.args;
    const target = task === 'all' ? task : taskNamed(place.ledger, task).id;
    const id = await commandPipelineAt(place, {
      type: 'note',
      for: target,
      message: await this.message(),
    });
    return {
      result: { id, task: target, for: target },
      text: `Noted. Next: ${nextAfterPipelineCommand(place)}`,
    };
  }

  private async message(): Promise<string> {
    const file = this.flags['note-file'];
    if ((file === undefined) === (this.args.note === undefined)) {
      throw new LizaError('usage', 'Give the note once: in quotes, or with --note-file.');
    }
    const text = file === undefined ? this.args.note : await readUserFile(this.pathOf(file));
    if (text === undefined)
      throw new LizaError('not_found', `There is no file ${file}. Check --note-file.`);
    if (!text.trim())
      throw new LizaError('validation', 'The note is empty. Say what agents should know.');
    if (Buffer.byteLength(text) <= NOTE_LIMIT_BYTES) return text.trim();
    throw new LizaError(
      'validation',
      'The note is over 4 KB. Commit it as a file, and name that in a short note.',
    );
  }
}
