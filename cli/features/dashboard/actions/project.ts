import { count } from '../../../../domain/engine/text.js';
import { Planning } from './planning.js';
import type { Action } from './action.js';

export const resume: Action = {
  ...{ key: 'r', label: 'run', about: 'Start, or resume' },
  async perform(dashboard) {
    const { overview, needs } = dashboard.board;
    const instances = needs.filter(({ instance }) => instance).length;
    const question = `Resume, and so proceed with ${count(instances, 'plan')}?`;
    if (instances && overview.mode !== 'paused' && !(await dashboard.confirm(question))) return;
    const isHeld = instances > 0 || overview.holds.length > 0;
    await (overview.mode === 'idle' && !isHeld
      ? dashboard.run('run', '--detach')
      : dashboard.run('resume'));
  },
};

export const pause: Action = {
  ...{ key: 'p', label: 'pause', about: 'Pause once agents end their turn' },
  perform: (dashboard) => dashboard.run('pause'),
};

export const stop: Action = {
  ...{ key: 'Q', label: 'stop', about: 'Stop every agent now' },
  async perform(dashboard) {
    if (await dashboard.confirm('Stop every agent now?', 'Their work is kept.'))
      await dashboard.run('stop');
  },
};

export const checkpoint: Action = {
  ...{ key: 'c', label: 'checkpoint', about: 'Park the agents at a checkpoint' },
  async perform(dashboard) {
    if (await dashboard.confirm('Call a checkpoint?', 'No agent starts until you resume.'))
      await dashboard.run('sprint-checkpoint');
  },
};

export const proceed: Action = {
  ...{ key: 'g', label: 'proceed', about: 'Proceed from the selected plan' },
  suits: ({ need }) => Boolean(need?.instance),
  perform: async (dashboard, { need: { instance } = {} }) =>
    instance && dashboard.run('proceed', '--', instance.task, instance.transition),
};

export const budget: Action = {
  ...{ key: 'b', label: 'raise budget', about: 'Change a budget' },
  async perform(dashboard) {
    type Shown = { budgets: { key: string; limit: number; used: number }[] };
    const { budgets } = await dashboard.commands.result<Shown>('budget');
    const keys = budgets
      .toSorted((a, b) => b.used / b.limit - a.used / a.limit)
      .map(({ key }) => key);
    const key =
      keys.length > 1 ? await dashboard.choose('Which budget?', keys) : (keys[0] ?? 'project_usd');
    if (!key) return;
    const now = budgets.find((one) => one.key === key);
    const amount = await dashboard.ask(
      `A new ${key}`,
      now && `It is ${now.limit}, and ${now.used} is used.`,
    );
    if (amount && (await dashboard.run('budget', `--${key.replaceAll('_', '-')}=${amount}`)))
      dashboard.say(`budget.${key} is ${amount}.`);
  },
};

export const land: Action = {
  ...{ key: 'L', label: 'land', about: 'Bring merged work into your branch' },
  async perform(dashboard) {
    const { isFine, text } = await dashboard.commands.run('land', '--dry-run');
    if (!isFine || !text.includes('\n')) return dashboard.tell({ isFine, text });
    if (
      (await dashboard.confirm('Land?', text.replace(/\nNext: .*/, ''))) &&
      (await dashboard.run('land'))
    )
      dashboard.say('Landed.');
  },
};

export const plan: Action = {
  ...{ key: 'n', label: 'plan', about: 'Plan a goal with an agent' },
  perform: (dashboard) => Planning.open(dashboard),
};

export const filter: Action = {
  ...{ key: 'f', label: 'filter', about: 'Filter by text (also /). Esc clears' },
  async perform(dashboard) {
    dashboard.filter =
      (await dashboard.ask('Filter', undefined, dashboard.filter)) ?? dashboard.filter;
  },
};
