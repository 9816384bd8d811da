import { Box } from 'ink';
import type { ReactNode } from 'react';
import { sumUsage } from '../../../../domain/engine/budget/usage.js';
import { issueLine, placeOf } from '../../plan/words.js';
import type { Planning } from '../actions/planning.js';
import {
  fitted,
  inverted,
  linesOf,
  span,
  windowStart,
  type StyledLine,
  type Tone,
} from '../view/line.js';
import { spendOf } from '../view/words.js';
import { fieldRows } from './dialog.js';
import { Page } from './page.js';
import { Panel } from './panel.js';
import type { BoxSize } from './rows.js';

type Props = BoxSize & { planning: Planning };

const turn = (who: string, tone: Tone, text: string): StyledLine[] =>
  linesOf(text).map((line, at) => [span((at ? '' : who).padEnd(9), tone), ...line]);
const mine = (text: string): StyledLine[] => [...turn('You', 'good', text || 'Your choice.'), []];
const theirs = (text?: string): StyledLine[] => (text ? turn('Planner', 'accent', text) : []);

function chatOf({ plan, answers, news, isBusy }: Planning): StyledLine[] {
  const asked = plan.questions.slice(0, answers.length + 1);
  const isAgreeing = plan.stage === 'confirming';
  return [
    ...mine(plan.goal),
    ...plan.rounds.flat().flatMap(({ question, answer }) => [...theirs(question), ...mine(answer)]),
    ...asked.flatMap((question, at) => [
      ...theirs(question),
      ...(at < answers.length ? mine(answers[at] ?? '') : []),
    ]),
    ...(isAgreeing ? theirs(`${plan.understanding}\nIs that right?`) : []),
    ...(isBusy ? news.slice(-4).map((line) => [span(line, 'dim')]) : []),
  ];
}

const titleOf = (text: string, { plan }: Planning): StyledLine => [
  span(text, 'strong'),
  span(` ${spendOf(sumUsage(plan.runs.map(({ usage }) => usage)))}`.trimEnd(), 'dim'),
];

function Chat({ planning, width, height }: Props): ReactNode {
  const field = fieldRows(planning.field, width - 4, 3);
  return (
    <Box flexDirection="column">
      <Page
        title={titleOf('Plan', planning)}
        lines={chatOf(planning)}
        pager={planning.pager}
        width={width}
        height={height - field.length - 2}
      />
      <Panel
        title={[span(planning.isBusy ? 'The planner is at work' : 'Your answer')]}
        lines={field}
        tone={planning.isBusy ? 'dim' : 'accent'}
        width={width}
        height={field.length + 2}
      />
    </Box>
  );
}

function Review({ planning, width, height }: Props): ReactNode {
  const { plan, index, pager } = planning;
  const { title = '', description = '', criteria = [] } = plan.issues[index] ?? {};
  const room = Math.max(1, Math.min(plan.issues.length, Math.floor(height / 2) - 2));
  const rows = plan.issues.map((issue, at) => {
    const line = [span(issueLine(plan, issue))];
    return at === index ? inverted(fitted(line, width - 4)) : line;
  });
  const text = [
    ...linesOf(description),
    [],
    ...criteria.map((one) => [span('[ ] ', 'accent'), span(one)]),
  ];
  return (
    <Box flexDirection="column">
      <Panel
        title={titleOf(`To be created ${placeOf(plan)}`, planning)}
        lines={rows.slice(windowStart(index, rows.length, room))}
        tone="accent"
        width={width}
        height={room + 2}
      />
      <Page
        title={[span(title, 'strong')]}
        lines={text}
        {...{ pager, width }}
        height={height - room - 2}
      />
    </Box>
  );
}

export const Plan = (props: Props): ReactNode =>
  ['reviewing', 'creating'].includes(props.planning.plan.stage) ? (
    <Review {...props} />
  ) : (
    <Chat {...props} />
  );
