import { createInterface } from 'node:readline/promises';
import type { Card } from '../../../client/board/cards.js';
import { isOpen, onTask, type Action } from './action.js';

const awaitsVerdict = ({ task: { phase } }: Card): boolean =>
  phase.name === 'blocked' && Boolean(phase.awaitsApproval);

export const add: Action = {
  ...{ key: 'a', label: 'add', about: 'Add a task' },
  async perform(dashboard) {
    const what = await dashboard.ask('Add a task', 'What is to be done?');
    if (!what) return;
    const done = await dashboard.ask(
      'Done when',
      'How can a reviewer tell? Empty means as described.',
    );
    if (done === undefined) return;
    await dashboard.run('add-task', `--desc=${what}`, `--done=${done || what}`);
  },
};

export const unblock: Action = {
  ...{ key: 'u', label: 'unblock', about: 'Unblock it, with guidance' },
  ...onTask(
    (card) => card.lane === 'needs' && !awaitsVerdict(card),
    async (dashboard, { id, standing }) => {
      const guidance = await dashboard.ask(`Unblock ${id}`, standing?.reason);
      if (guidance === undefined) return;
      await dashboard.run('unblock-task', id, ...(guidance ? [`--reason=${guidance}`] : []));
    },
  ),
};

export const approve: Action = {
  ...{ key: 'A', label: 'approve', about: 'Approve it for merging' },
  ...onTask(awaitsVerdict, async (dashboard, { id, standing, task }) => {
    if (await dashboard.confirm(`Approve ${id} for merging?`, standing?.reason))
      await dashboard.run('approve', id, `--commit=${task.reviewCommit}`);
  }),
};

export const reject: Action = {
  ...{ key: 'x', label: 'reject', about: 'Send it back to its doer' },
  ...onTask(
    (card) => awaitsVerdict(card) || /^(reviewing|.*approved)$/.test(card.task.phase.name),
    async (dashboard, { id }) => {
      const reason = await dashboard.ask(`Reject ${id}`, 'What must change?');
      if (reason) await dashboard.run('reject', id, `--reason=${reason}`);
    },
  ),
};

export const note: Action = {
  ...{ key: 'w', label: 'note', about: 'Tell its doer something' },
  ...onTask(isOpen, async (dashboard, { id }) => {
    const text = await dashboard.ask(`A note for ${id}`);
    if (text) await dashboard.run('tell', '--', id, text);
  }),
};

export const skip: Action = {
  ...{ key: 'S', label: 'skip', about: 'Set it aside for now' },
  ...onTask(
    (card) => isOpen(card) && card.task.phase.name !== 'blocked',
    async (dashboard, { id }) => {
      if (await dashboard.confirm(`Skip ${id}?`, 'Its run ends, and its files stay as they are.'))
        await dashboard.run('skip-task', id);
    },
  ),
};

export const kill: Action = {
  ...{ key: 'K', label: 'kill', about: 'Cancel it, and save its work' },
  ...onTask(isOpen, async (dashboard, { id }) => {
    if (await dashboard.confirm(`Kill ${id}?`, 'It ends for good. Its work is saved under a ref.'))
      await dashboard.run('cancel-task', id);
  }),
};

export const takeOver: Action = {
  ...{ key: 'T', label: 'take over', about: 'Take over its conversation' },
  ...onTask(
    (card) => isOpen(card) && card.task.worktree === 'in-use',
    async (dashboard, { id }) => {
      if (
        !(await dashboard.confirm(`Take over ${id}?`, 'Its run ends, and you go on in its place.'))
      )
        return;
      await dashboard.stepAside(async () => {
        if (await dashboard.commands.inFront('takeover', id)) return;
        const reader = createInterface({
          input: process.stdin,
          output: process.stdout,
          terminal: false,
        });
        await reader.question('Press Enter for the dashboard. ');
        reader.close();
      });
    },
  ),
};
