import type { ReactNode } from 'react';
import { DialogBox, dialogRows } from '../../dashboard/components/dialog.js';
import { Page } from '../../dashboard/components/page.js';
import { Terminal } from '../../dashboard/input/terminal.js';
import { mount } from '../../dashboard/mount.js';
import { span } from '../../dashboard/view/line.js';
import { keyHints } from '../../dashboard/view/words.js';
import { FormView } from './form-view.js';
import { handleKey } from './keys.js';
import { Sidebar } from './sidebar.js';
import { Tree } from './tree.js';

// The program in the workspace's left pane. `engine/server.ts` starts it.

const sidebar = new Sidebar(new Terminal());

function draw(): ReactNode {
  const { dialog, sheet, form, terminal } = sidebar;
  const size = { width: Math.max(terminal.columns, 12), height: Math.max(terminal.rows, 4) };
  sidebar.fitPane().catch(() => undefined);
  if (dialog) {
    const hints = keyHints(
      dialog.kind === 'confirm' ? { y: 'yes', n: 'no' } : { Enter: 'go on', Esc: 'cancel' },
    );
    const lines = [...dialogRows(dialog, { ...size, width: size.width - 4 }), [], hints];
    return <DialogBox title={dialog.title} lines={lines} width={size.width} />;
  }
  if (sheet) return <Page {...sheet} {...size} title={[span(sheet.title, 'strong')]} />;
  return form ? <FormView form={form} {...size} /> : <Tree sidebar={sidebar} {...size} />;
}

await sidebar.refresh();
mount(sidebar, draw, (key) => handleKey(sidebar, key));
await sidebar.keepWatching();
