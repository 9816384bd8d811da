import type { AgentRequest } from './agent-request.js';
import {
  invalid,
  objects,
  optionalText,
  requiredText,
  type Fields,
} from '../engine/task/request-fields.js';
import { MAX_FORKED, type Offshoot } from '../engine/task/fork.js';
import { sizeOf } from './subtasks.js';

function readOffshoot(fields: Fields, index: number): Offshoot {
  const name = (key: string): string => `"${key}" of subtask ${index + 1}`;
  if (fields.depends ?? fields.depends_on) {
    throw invalid(
      `${name('depends')} is not read: subtasks run side by side. Fork the later ones afterwards.`,
    );
  }
  return {
    desc: requiredText(fields.desc ?? fields.description, name('desc'), 'what is to be done'),
    done: requiredText(fields.done ?? fields.done_when, name('done'), 'what must hold at the end'),
    scope: optionalText(fields.scope, name('scope')),
    size: sizeOf(fields.size, name('size')),
  };
}

export function readFork({ tasks }: Fields): AgentRequest {
  const entries = objects(tasks, '--tasks', '[{"desc":"…","done":"…"}]');
  if (!entries.length || entries.length > MAX_FORKED) {
    throw invalid(`--tasks has ${entries.length} subtasks. Give from 1 to ${MAX_FORKED}.`);
  }
  return { command: 'fork', tasks: entries.map(readOffshoot) };
}

export const readDelegation = (fields: Fields): AgentRequest => ({
  command: 'delegate',
  tasks: [readOffshoot(fields, 0)],
});
