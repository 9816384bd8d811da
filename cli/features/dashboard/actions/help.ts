import { ACTIONS, type Action } from './index.js';
import { columns, fitted, span, type StyledLine } from '../view/line.js';

const MOVES: [string, string][] = [
  ['←↓↑→', 'Move (also h j k l, PgUp, End)'],
  ['Enter', 'Open it. Esc goes back'],
  ['1-6', 'Go to that screen or page'],
  ['Tab', 'The next that needs you'],
  ['q', 'Quit, and leave the run going'],
];

const group = (title: string, keys: [string, string][]): StyledLine[] => [
  [span(title, 'strong')],
  ...columns(keys.map(([key, about]) => [span(key, 'accent'), span(about)])),
];

const keysOf = (isForSelected: boolean): [string, string][] =>
  Object.values<Action>(ACTIONS)
    .filter(({ suits }) => Boolean(suits) === isForSelected)
    .map(({ key, about }) => [key, about]);

export function helpPage(width: number): StyledLine[] {
  const legend = '◆ needs you  ◉ at work  ○ waits';
  const left = [
    ...group('The selected task', keysOf(true)),
    [],
    [span(legend, 'dim')],
    [span('✓ done  ✗ dropped  $? cost unknown', 'dim')],
  ];
  const right = [...group('The project', keysOf(false)), [], ...group('Getting about', MOVES)];
  if (width < 76) return [...right, [], ...left];
  const half = Math.min(50, Math.floor(width / 2) - 1);
  return right.map((line, at) => [...fitted(left[at] ?? [], half - 2), span('  '), ...line]);
}
