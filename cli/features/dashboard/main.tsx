// A program of its own, since Ink loads only as an ES module. `cli/features/run/dashboard.ts` starts it.
import { findRepository } from '../../../adapters/project/repository.js';
import { INTERRUPTED, RUN_IS_OVER } from '../run/dashboard.js';
import { App } from './components/app.js';
import { Dashboard } from './state/dashboard.js';
import { handleKey } from './state/keys.js';
import { mount } from './mount.js';
import { Terminal } from './input/terminal.js';

const [folder = '.', firstKey] = process.argv.slice(2);
let isInUse = false;

// It reaches this process only while another program has the terminal.
process.on('SIGINT', () => undefined);
process.on('message', (message) => message === RUN_IS_OVER && !isInUse && process.exit());

const dashboard = await Dashboard.open(new Terminal(), await findRepository(folder));

/** A planner runs detached, and would go on spending. */
async function leave(status = 0): Promise<never> {
  await dashboard.planning?.close();
  process.exit(status);
}
for (const event of ['SIGTERM', 'SIGHUP', 'disconnect']) process.on(event, () => void leave());
// A terminal that has gone fails every call.
for (const stream of [process.stdin, process.stdout]) stream.on('error', () => void leave());

mount(
  dashboard,
  () => <App dashboard={dashboard} />,
  async (key) => {
    isInUse = true;
    const leaving = handleKey(dashboard, key);
    if (leaving) await leave(leaving === 'interrupt' ? INTERRUPTED : 0);
  },
);
if (firstKey) handleKey(dashboard, { name: firstKey });
await dashboard.keepWatching();
