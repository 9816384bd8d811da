import { Box } from 'ink';
import type { ReactNode } from 'react';
import type { Dashboard } from '../state/dashboard.js';
import { span } from '../view/line.js';
import { Agents } from './agents.js';
import { Board } from './board.js';
import { DialogBox, dialogRows } from './dialog.js';
import { Feed } from './feed.js';
import { Footer } from './footer.js';
import { Graph } from './graph.js';
import { Header, HEADER_ROWS } from './header.js';
import type { ListPart } from './list.js';
import { Page } from './page.js';
import { Plan } from './plan.js';
import { Rows } from './rows.js';
import { Task } from './task.js';

const SMALLEST = { width: 40, height: 12 };

function Body(part: ListPart): ReactNode {
  const { dashboard, ...size } = part;
  const { sheet, planning, detail, selection } = dashboard;
  if (sheet) return <Page {...sheet} {...size} title={[span(sheet.title, 'strong')]} />;
  if (planning) return <Plan planning={planning} {...size} />;
  if (detail) return <Task detail={detail} {...size} />;
  const { screen } = selection;
  if (screen === 'Board') return <Board {...part} />;
  if (screen === 'Agents') return <Agents {...part} />;
  return screen === 'Graph' ? <Graph {...part} /> : <Feed {...part} name={screen} />;
}

export function App({ dashboard }: { dashboard: Dashboard }): ReactNode {
  const { dialog, terminal } = dashboard;
  const { columns: width, rows: height } = terminal;
  if (width < SMALLEST.width || height < SMALLEST.height)
    return <Rows {...{ width, height }} lines={[[span('Too small. q quits.')]]} />;
  const room = height - HEADER_ROWS - 1;
  const asked = dialog && dialogRows(dialog, { width: width - 4, height: room - 4 });
  return (
    <Box flexDirection="column" {...{ width, height }}>
      <Header {...{ dashboard, width }} />
      <Body {...{ dashboard, width }} height={room - (asked ? asked.length + 2 : 0)} />
      {asked && <DialogBox title={dialog.title} lines={asked} width={width} />}
      <Footer {...{ dashboard, width }} />
    </Box>
  );
}
