import type { AgentCommand } from './commands.js';

const LATER = 'It takes effect when your run ends.';

export const REPORTING_COMMANDS: Record<string, AgentCommand> = {
  'record-discovery': {
    summary: 'Any role: report something outside your task that needs doing.',
    usage:
      'TASK --description TEXT [--severity critical|high|medium|low] ' +
      '[--urgency immediate|deferred] [--recommendation TEXT]',
    positionals: [1, 1],
    required: ['description'],
    request: (input) => input.some('description', 'severity', 'urgency', 'recommendation'),
    done: 'Discovery recorded. Leave that problem alone.',
  },
  'record-anomaly': {
    summary: 'Any role: report a retry loop, a workaround, an unclear spec or the like.',
    usage: 'TASK TYPE [--details FILE|JSON]',
    positionals: [2, 2],
    request: (input, [type]) => ({ type, details: input.json('details') }),
    done: 'Anomaly recorded.',
  },
  'record-lesson': {
    summary: 'Sprint analyzer: give later runs one lesson.',
    usage: '--text TEXT [--role ROLE]',
    positionals: [0, 0],
    required: ['text'],
    request: (input) => input.some('text', 'role'),
    done: 'Lesson recorded.',
  },
};

const assessing: AgentCommand = {
  summary: 'Orchestrator: leave a blocked task for a person, or until other tasks merge.',
  usage: 'ID --note TEXT [--awaits A,B]',
  positionals: [1, 1],
  required: ['note'],
  sends: 'assess-blocked',
  request: (input, _, id) => ({ id, note: input.one('note'), awaits: input.all('awaits') }),
  done: `Assessed. ${LATER}`,
};

/** A person has commands of the same names, so outside a run these are not the ones meant. */
export const ORCHESTRATOR_COMMANDS: Record<string, AgentCommand> = {
  'add-tasks': {
    summary:
      'Orchestrator: add tasks, as a JSON array of id, desc, done, spec, scope, priority, depends, role_pair.',
    usage: '--tasks-file FILE|JSON',
    positionals: [0, 0],
    required: ['tasks-file'],
    request: (input) => ({ tasks: input.json('tasks-file') }),
    done: `Added. ${LATER}`,
  },
  'add-task': {
    summary: 'Orchestrator: add one task.',
    usage:
      '--id ID --desc TEXT --done TEXT [--spec FILE] [--scope TEXT] [--priority N] ' +
      '[--depends A,B] [--type TYPE] [--size small|medium|large] [--role-pair PAIR]',
    positionals: [0, 0],
    required: ['id', 'desc', 'done'],
    sends: 'add-tasks',
    request(input) {
      const task = input.some('id', 'desc', 'done', 'spec', 'scope', 'priority', 'type', 'size');
      return {
        tasks: [{ ...task, depends: input.all('depends'), role_pair: input.one('role-pair') }],
      };
    },
    done: `Added. ${LATER}`,
  },
  'supersede-task': {
    summary: 'Orchestrator: replace a task with others that you have added.',
    usage: 'ID [A,B] --reason TEXT',
    positionals: [1, 2],
    required: ['reason'],
    request: (input, [by], id) => ({ id, by, reason: input.one('reason') }),
    done: `Superseded. ${LATER}`,
  },
  'cancel-task': {
    summary: 'Orchestrator: abandon a task. Its work is saved.',
    usage: 'ID [REASON | --reason TEXT]',
    positionals: [1, 2],
    request: (input, [reason], id) => ({ id, reason: reason ?? input.one('reason') }),
    done: `Cancelled. ${LATER}`,
  },
  'unblock-task': {
    summary: 'Orchestrator: let a blocked task go on, with your guidance.',
    usage: 'ID --reason TEXT [--new-iteration]',
    positionals: [1, 1],
    required: ['reason'],
    request: (input, _, id) => ({
      id,
      reason: input.one('reason'),
      newIteration: input.all('new-iteration') !== undefined,
    }),
    done: `Unblocked. ${LATER}`,
  },
  'assess-blocked': assessing,
  'assess-hypothesis-exhausted': { ...assessing, summary: 'The same as assess-blocked.' },
  'set-discovery-disposition': {
    summary: 'Orchestrator: say what becomes of a discovery.',
    usage: 'ID TASK|deferred|dismissed',
    positionals: [2, 2],
    request: (_input, [disposition], id) => ({ id, disposition }),
    done: `Recorded. ${LATER}`,
  },
  'accept-spec-change': {
    summary: 'Orchestrator: let the tasks that a changed spec holds go on under its new text.',
    usage: 'ID [--reason TEXT]',
    positionals: [1, 1],
    request: (input, _, id) => ({ id, reason: input.one('reason') }),
    done: `Accepted. ${LATER}`,
  },
  'sprint-checkpoint': {
    summary: 'Orchestrator: stop the sprint for a person.',
    usage: '[--reason TEXT]',
    positionals: [0, 0],
    request: (input) => input.some('reason'),
    done: `Recorded. ${LATER}`,
  },
};
