import { detectProviders } from '../../../../adapters/providers/installed.js';
import { readConfig, readPipeline } from '../../../../adapters/project/user-config.js';
import type { Action } from './action.js';

const USUAL = "The role's own";

export const spawn: Action = {
  ...{ key: 's', label: 'spawn', about: 'Add an agent, until you quit' },
  async perform(dashboard) {
    const { root } = dashboard.project;
    const role = await dashboard.choose(
      'Spawn which role?',
      Object.keys((await readPipeline(root)).roles),
    );
    if (!role) return;
    const installed = (await detectProviders(root)).map(({ name }) => name);
    const own = Object.keys((await readConfig(root)).providers);
    const cli = await dashboard.choose('With which CLI?', [
      USUAL,
      ...new Set([...installed, ...own]),
    ]);
    if (!cli) return;
    dashboard.say(`There is one more slot for ${role}, until you end it or quit.`);
    dashboard.tell(await dashboard.commands.addSlot(role, cli === USUAL ? undefined : cli));
  },
};

export const end: Action = {
  ...{ key: 't', label: 'end agent', about: 'End its agent, or a slot' },
  suits: ({ id, card }, { agents, extraSlots }) =>
    extraSlots.some((extraSlot) => extraSlot.id === id) ||
    agents.some(({ current_task }) => current_task === card?.id),
  async perform(dashboard, { id, card }) {
    const agent = dashboard.board.agents.find(({ current_task }) => current_task === card?.id);
    if (agent) {
      const note = `A fresh one goes on with ${agent.current_task}, from its files.`;
      if (await dashboard.confirm(`End ${agent.id}?`, note))
        await dashboard.run('delete', 'agent', agent.id);
      return;
    }
    const endSlot = dashboard.commands.slots.get(id);
    if (!endSlot) dashboard.say('Another terminal holds that slot. Press Ctrl-C there.', 'warn');
    else if (await dashboard.confirm(`End the slot ${id}?`, 'A run under way is finished.'))
      endSlot();
  },
};
