import type { ReactNode } from 'react';
import { fieldRows } from '../../dashboard/components/dialog.js';
import { Panel } from '../../dashboard/components/panel.js';
import type { BoxSize } from '../../dashboard/components/rows.js';
import { span, type StyledLine, wrapped } from '../../dashboard/view/line.js';
import { keyHints } from '../../dashboard/view/words.js';
import { type FieldName, FIELDS, type Form } from './form.js';

const LABEL = 10;
const IF_EMPTY: Partial<Record<FieldName, string>> = {
  task: 'none',
  name: 'from the task',
  model: "the agent's own",
  effort: "the agent's own",
};

function rowsOf(form: Form, name: FieldName, width: number, most: number): StyledLine[] {
  const field = form.field(name);
  const hasFocus = form.focus === name;
  const value = field.value
    ? span(field.value.replaceAll('\n', ' ↵ '))
    : span(IF_EMPTY[name] ?? '', 'dim');
  const choice = [span('‹ ', 'accent'), value, span(' ›', 'accent')];
  const rows = !hasFocus
    ? [[span('  '), value]]
    : form.optionsOf(name)
      ? [choice]
      : fieldRows(field, width - LABEL, most);
  const label = name.charAt(0).toUpperCase() + name.slice(1);
  return rows.map((row, at) => [
    span((at ? '' : label).padEnd(LABEL), hasFocus ? 'strong' : 'dim'),
    ...row,
  ]);
}

export function FormView({ form, width, height }: BoxSize & { form: Form }): ReactNode {
  const warning =
    form.wish.autonomy === 'full'
      ? 'It will run any command without asking, and in no sandbox.'
      : '';
  const lines = [
    ...[
      [],
      ...FIELDS.flatMap((name) => rowsOf(form, name, width - 4, Math.max(1, height - 14))),
      [],
    ],
    ...wrapped([span(form.suggestion.reason, 'dim')], width - 4),
    [span(warning, 'warn')],
    keyHints({ Enter: 'start', '↑↓': 'field', '←→': 'choose', Esc: 'cancel' }),
  ];
  return (
    <Panel
      title={[span(`New worktree in ${form.project}`, 'strong')]}
      tone="accent"
      {...{ lines, width, height }}
    />
  );
}
