import { messageOf } from '../../../../domain/engine/errors.js';
import { ACTIONS, type Action } from '../actions/index.js';
import type { Dashboard } from './dashboard.js';
import { TABS } from './detail.js';
import { stepOf } from '../input/screen.js';
import { SCREENS } from './selection.js';
import type { Key } from '../input/terminal.js';
import { helpPage } from '../actions/help.js';

const LIKE_VI: Record<string, string> = { h: 'left', l: 'right' };

export const actionsFor = ({ item, board }: Dashboard): Action[] =>
  Object.values<Action>(ACTIONS).filter(({ suits }) => !suits || suits(item ?? { id: '' }, board));

function act(dashboard: Dashboard, name: string): void {
  const action = Object.values<Action>(ACTIONS).find(({ key }) => key === name);
  if (!action) return;
  if (!actionsFor(dashboard).includes(action))
    return dashboard.say(`There is nothing here to ${action.label}.`, 'warn');
  action
    .perform(dashboard, dashboard.item ?? { id: '' })
    .catch((error: unknown) => dashboard.tell({ isFine: false, text: messageOf(error) }))
    .finally(dashboard.changed);
}

function navigate(dashboard: Dashboard, name: string, step: number): void {
  const { detail, selection } = dashboard;
  const across = ({ left: -1, right: 1 } as const)[name];
  const digit = /^[1-9]$/.test(name) ? Number(name) - 1 : undefined;
  if (detail) {
    const turn = across ?? { tab: 1, backtab: -1 }[name];
    if (step) detail.pager.scroll(step);
    else if (turn) detail.turnTo(TABS.indexOf(detail.tab) + turn);
    else if (digit !== undefined && digit < TABS.length) detail.turnTo(digit);
    else if (name === 'escape' || name === 'q') dashboard.detail = undefined;
    else act(dashboard, name);
  } else if (step) selection.moveDown(step);
  else if (across) selection.moveRight(across);
  else if (digit !== undefined) selection.screen = SCREENS[digit] ?? selection.screen;
  else if (name === 'tab') selection.toNextNeed();
  else if (name === 'enter') dashboard.openSelected();
  else if (name === 'escape') dashboard.filter = '';
  else act(dashboard, name === '/' ? 'f' : name);
}

/** Answers if the key means to leave. */
export function handleKey(dashboard: Dashboard, key: Key): 'quit' | 'interrupt' | undefined {
  const { detail, planning, terminal } = dashboard;
  if (key.name === 'ctrl-c') return 'interrupt';
  const name = LIKE_VI[key.name] ?? key.name;
  const step = stepOf(name, terminal.pageRows);
  if (planning) planning.press(key);
  // Pasted letters must not be taken for commands.
  else if (key.isPasted) return undefined;
  else if (name === '?') dashboard.show('Keys', helpPage(terminal.columns - 4));
  else if (name === 'q' && !detail) return 'quit';
  else navigate(dashboard, name, step);
  return undefined;
}
