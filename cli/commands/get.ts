import type { Ledger } from '../../adapters/store/ledger.js';
import { textNamed } from '../../adapters/store/texts.js';
import { metricsOf } from '../../domain/board/metrics.js';
import { pipelineRows } from '../../domain/board/pipeline-rows.js';
import { type TaskRow, usageRow } from '../../domain/board/row.js';
import { notFoundError } from '../../domain/engine/errors.js';
import { isTerminal } from '../../domain/engine/task/task.js';
import { headline, listSome } from '../../domain/engine/text.js';
import { LiveLedger } from '../client/live-ledger.js';
import { overviewOf } from '../client/overview.js';
import { formatFlag, formatted } from '../output/formats.js';
import { table } from '../output/terminal.js';
import { LizaCommand, type Outcome } from '../shared/base.js';
import { requiredArg, switchFlag, textFlag } from '../shared/flags.js';
import { rowOf, sayIfNoWorker, taskNamed } from '../shared/tasks.js';

function descend(value: unknown, keys: string[]): unknown {
  return keys.reduce((inner: unknown, key) => {
    const fields = typeof inner === 'object' && inner ? Object.keys(inner) : [];
    if (fields.includes(key)) return (inner as Record<string, unknown>)[key] ?? null;
    const hint = fields.length ? ` There are: ${listSome(fields, 40)}.` : '';
    throw notFoundError(`There is no field ${JSON.stringify(key)} there.${hint}`);
  }, value);
}

/** An id may hold dots, so the longest start of the path that names a task is the task. */
function taskAt(ledger: Ledger, path: string): unknown {
  const keys = path.split('.');
  for (let length = keys.length; length > 0; length -= 1) {
    const task = ledger.task(keys.slice(0, length).join('.'));
    if (task) return descend(rowOf(ledger, task, ledger.record()), keys.slice(length));
  }
  const [start = '', ...fields] = keys;
  const isStart = ledger.ids().some((id) => id.startsWith(start));
  return descend(rowOf(ledger, taskNamed(ledger, isStart ? start : path), ledger.record()), fields);
}

const taskTable = (rows: TaskRow[]): string =>
  table([
    ['ID', 'STATUS', 'ITERATION', 'DESCRIPTION'],
    ...rows.map((row) => [
      row.id,
      row.status,
      String(row.iteration),
      headline(row.description, 60),
    ]),
  ]);

export default class Get extends LizaCommand<typeof Get> {
  static override summary = 'Read the board: tasks, agents, metrics, one task, or one field.';
  static override examples = ['liza get tasks --json', 'liza get sum', 'liza get sum.status'];
  static override args = {
    what: requiredArg(
      'tasks, agents, metrics, goal, sprint, discovered, anomalies, duties, a task id, or a path such as sum.status. tasks.ID reaches any task, and texts.HASH a text that was shown cut short.',
    ),
  };
  static override flags = {
    format: formatFlag,
    active: switchFlag('Leave out finished tasks.', { exclusive: ['all'] }),
    all: switchFlag('Include finished tasks, as is the default.'),
    field: textFlag('PATH', 'Give only this field.'),
  };

  protected async perform(): Promise<Outcome> {
    const place = await this.place();
    const ledger = new LiveLedger(place.project);
    // At rest, the workflows have stored all that they know.
    if (ledger.record()?.settled === false) await ledger.refresh(this.args.what);
    const { active, field, format } = this.flags;
    const [section, ...keys] = this.args.what.split('.');
    const pick = (value: unknown): unknown => descend(value, field?.split('.') ?? []);

    const pipelineState = pipelineRows(ledger.pipelineState());
    let result: unknown;
    let words: string | undefined;
    if (this.args.what === 'tasks') {
      const record = ledger.record();
      const tasks = active
        ? ledger.openTasks().filter((task) => !isTerminal(task) && !task.agenda)
        : ledger.allTasks();
      const rows = tasks.map((task) => rowOf(ledger, task, record));
      result = rows.map(pick);
      if (!field) words = rows.length ? taskTable(rows) : 'No tasks.';
    } else if (section === 'agents' || section === 'metrics') {
      const { agents, counts, usage } = await overviewOf(ledger);
      const whole =
        section === 'agents'
          ? agents
          : { counts, usage: usageRow(usage), ...metricsOf(ledger.allTasks()) };
      result = pick(descend(whole, keys));
    } else if (section && Object.hasOwn(pipelineState, section) && !ledger.task(section)) {
      result = pick(descend(pipelineState, [section, ...keys]));
    } else if (this.args.what === 'duties' && !ledger.task('duties')) {
      const rows = ledger.orchestrations().map((task) => rowOf(ledger, task, ledger.record()));
      result = rows.map(pick);
      if (!field) words = taskTable(rows);
    } else if (section === 'texts' && !ledger.task('texts') && !ledger.task(this.args.what)) {
      result = textNamed(place.project, keys.join('.'));
    } else {
      result = pick(taskAt(ledger, section === 'tasks' ? keys.join('.') : this.args.what));
    }
    await sayIfNoWorker(place);
    return { result, text: await formatted(result, format, words), isAnswer: true };
  }
}
