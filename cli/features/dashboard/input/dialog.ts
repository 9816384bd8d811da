import type { Key } from './terminal.js';

const LONGEST_TEXT = 60_000;

/** A question that takes the keys until it is answered. Escape answers undefined. */
export type Dialog = { title: string; note?: string } & (
  | { kind: 'text'; value: string; cursor: number }
  | { kind: 'choice'; options: string[]; index: number }
  | { kind: 'confirm' }
);

export type DialogReply = { answer: string | undefined } | undefined;

const letters = new Intl.Segmenter();

export function edit(field: { value: string; cursor: number }, { name, text }: Key): void {
  const [before, after] = [field.value.slice(0, field.cursor), field.value.slice(field.cursor)];
  const last = letters.segment(before).containing(before.length - 1)?.segment ?? '';
  const next = letters.segment(after).containing(0)?.segment ?? '';
  const shorter = before.slice(0, before.length - last.length);
  const edits: Record<string, [string, string]> = {
    backspace: [shorter, after],
    delete: [before, after.slice(next.length)],
    left: [shorter, last + after],
    right: [before + next, after.slice(next.length)],
    home: ['', field.value],
    end: [field.value, ''],
    'ctrl-u': ['', after],
    'ctrl-w': [before.trimEnd().slice(0, before.trimEnd().lastIndexOf(' ') + 1), after],
  };
  const alias = { 'ctrl-a': 'home', 'ctrl-e': 'end' }[name] ?? name;
  const [left, right] = text ? [before + text, after] : (edits[alias] ?? [before, after]);
  if (left.length + right.length <= LONGEST_TEXT)
    Object.assign(field, { value: left + right, cursor: left.length });
}

/** Undefined while the dialog stays open. */
export function press(dialog: Dialog, key: Key): DialogReply {
  const { name } = key;
  if (name === 'escape' || name === 'ctrl-c') return { answer: undefined };
  switch (dialog.kind) {
    case 'confirm':
      return { answer: name === 'y' ? 'yes' : undefined };
    case 'choice': {
      const step = { up: -1, k: -1, backtab: -1, down: 1, j: 1, tab: 1 }[name] ?? 0;
      dialog.index = (dialog.index + step + dialog.options.length) % dialog.options.length;
      return name === 'enter' ? { answer: dialog.options[dialog.index] } : undefined;
    }
    case 'text':
      if (name === 'enter') return { answer: dialog.value.trim() };
      return void edit(dialog, key);
  }
}
