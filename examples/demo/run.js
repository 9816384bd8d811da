// What `npm start` runs: four tasks in a scratch repository, through the real CLI.
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { stringify } from 'yaml';
import { shellWord } from '#dist/domain/text.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const repository = join(realpathSync(mkdtempSync(join(tmpdir(), 'liza-demo-'))), 'stats');
const command = (words) => `npm start -- -C ${shellWord(repository)} ${words}`;

const git = (...args) => execa('git', args, { cwd: repository });
const liza = (args, stdout = 'inherit') =>
  execa(process.execPath, [here('../../bin/liza.js'), '-C', repository, ...args], {
    stdio: ['ignore', stdout, 'inherit'],
  });

async function createRepository() {
  const manifest = { name: 'stats', type: 'module', scripts: { test: 'node --test' } };
  const config = {
    agents: { doer: 'scripted', reviewer: 'scripted' },
    providers: { scripted: { command: [process.execPath, here('agent.js')] } },
    post_worktree_cmd: [],
  };
  mkdirSync(join(repository, '.liza'), { recursive: true });
  writeFileSync(join(repository, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
  writeFileSync(join(repository, '.liza/config.yaml'), stringify(config));

  await git('init', '--initial-branch=main');
  // The person's own identity, signing key and hooks stay out of a scratch repository.
  await git('config', 'user.name', 'Liza demo');
  await git('config', 'user.email', 'demo@example.com');
  await git('config', 'commit.gpgsign', 'false');
  await git('config', 'core.hooksPath', '.git/hooks');
  await git('add', '--force', '.');
  await git('commit', '--message', 'Start the project');
}

console.log(`Liza's demo, in the scratch repository ${repository}

The agents are scripted (examples/demo/agent.js), so no model is called and nothing is paid.
The rest is the real engine: Temporal, git worktrees, checks, reviews and the merge queue.
Of four tasks, "median" will fail its check once, and the reviewer will reject "mean" once.
`);

// Ctrl-C reaches liza too, which pauses. This process stays to say how to shut down.
process.on('SIGINT', () => undefined);
try {
  await createRepository();
  await liza(['add-tasks', '--tasks-file', here('tasks.yaml')], 'ignore');
  await liza(['run']);
  console.log(`
Web UI: ${(await liza(['ui'], 'pipe')).stdout}
It stays up until Liza has been idle for 30 minutes.

Look around:       ${command('logs median')}
On your own code:  npm start -- -C path/to/repository run "what you want done"`);
} catch (error) {
  console.error(`The demo did not finish. ${error.shortMessage ?? error.message}`);
  process.exitCode = 1;
}
console.log(`Shut down:         ${command('down')}`);
