import { z } from 'zod';

// Past this the system refuses an argument, and the command could not say what its own limit is.
const MOST_BYTES = 120_000;

const text = z
  .string()
  .refine((value) => !value.includes('\0'), 'A text cannot hold a null character.')
  .refine(
    (value) => Buffer.byteLength(value) <= MOST_BYTES,
    'The text is too long. Send it in parts.',
  );

const fields = z
  .object({ desc: text, done: text, scope: text, priority: text, depends: text })
  .partial();

/** All that the page can ask for. Each is one of Liza's commands, which has the rules. */
export const Action = z.discriminatedUnion('command', [
  z.object({ command: z.enum(['pause', 'resume', 'run']) }),
  z.object({ command: z.enum(['unblock-task', 'cancel-task']), task: text }),
  z.object({ command: z.literal('tell'), task: text, text }),
  z.object({ command: z.literal('approve'), task: text, commit: text.optional() }),
  z.object({ command: z.literal('revert'), task: text, reason: text.optional() }),
  z.object({ command: z.literal('proceed'), task: text, transition: text }),
  z.object({ command: z.literal('land'), only: z.array(text).optional(), isDryRun: z.boolean() }),
  z.object({
    command: z.literal('budget'),
    key: z.string().regex(/^[a-z]+_[a-z_]+$/),
    amount: text,
  }),
  z.object({ command: z.literal('add-task'), fields }),
  z.object({ command: z.literal('edit-task'), task: text, fields }),
  z.object({ command: z.literal('set-discovery-disposition'), id: text, disposition: text }),
]);
export type Action = z.infer<typeof Action>;

/** Joined by `=`, so that no value is taken for a flag. */
const flags = (values: Record<string, string | undefined>): string[] =>
  Object.entries(values).flatMap(([name, value]) =>
    value === undefined ? [] : `--${name}=${value}`,
  );

export function argumentsOf(action: Action): string[] {
  switch (action.command) {
    case 'pause':
    case 'resume':
      return [];
    case 'run':
      return ['--detach'];
    case 'unblock-task':
    case 'cancel-task':
      return ['--', action.task];
    case 'tell':
      return ['--', action.task, action.text];
    case 'approve':
      return [...flags({ commit: action.commit }), '--', action.task];
    case 'revert':
      return [...flags({ reason: action.reason }), '--', action.task];
    case 'proceed':
      return ['--', action.task, action.transition];
    case 'land':
      return [
        ...flags({ only: action.only?.join(',') }),
        ...(action.isDryRun ? ['--dry-run'] : []),
      ];
    case 'budget':
      return flags({ [action.key.replaceAll('_', '-')]: action.amount });
    case 'add-task':
      return flags(action.fields);
    case 'edit-task':
      return [...flags(action.fields), '--', action.task];
    case 'set-discovery-disposition':
      return ['--', action.id, action.disposition];
  }
}
