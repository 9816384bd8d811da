import { render } from 'ink';
import type { ReactNode } from 'react';
import type { Screen } from './input/screen.js';
import type { Key } from './input/terminal.js';

/** Takes the terminal, keeps it drawn, and gives it back however the process ends. */
export function mount(screen: Screen, draw: () => ReactNode, onKey: (key: Key) => unknown): void {
  const { terminal } = screen;
  process.on('exit', () => terminal.release());
  process.on('uncaughtException', (error) => {
    terminal.release();
    console.error(error);
    process.exit(1);
  });
  terminal.take();
  // In this mode Ink writes each frame whole, and leaves the cursor to the terminal's owner.
  const ink = render(draw(), {
    stdout: terminal as never,
    debug: true,
    patchConsole: false,
    exitOnCtrlC: false,
  });

  let isDue = false;
  screen.changed = () => {
    if (isDue) return;
    isDue = true;
    setImmediate(() => {
      isDue = false;
      ink.rerender(draw());
    });
  };

  // One after another, so that keys typed ahead reach the dialog that an earlier one opens.
  let pressing = Promise.resolve();
  terminal.listen((key) => {
    pressing = pressing.then(async () => {
      if (!screen.takesKey(key)) await onKey(key);
      screen.changed();
      if (key.name === 'enter') await new Promise(setImmediate);
    });
  }, screen.changed);
}
