// What the examples share: a scratch repository, and the real CLI pointed at it.
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { stringify } from 'yaml';
import { shellWord } from '#dist/domain/engine/text.js';

const LIZA = fileURLToPath(new URL('../bin/liza.js', import.meta.url));

export class Scratch {
  constructor(name) {
    this.path = join(realpathSync(mkdtempSync(join(tmpdir(), 'liza-demo-'))), name);
  }

  /** How the reader runs a command there. */
  command = (words) => `npm start -- -C ${shellWord(this.path)} ${words}`;

  liza = (args, { stdout = 'inherit', reject = true } = {}) =>
    execa(process.execPath, [LIZA, '-C', this.path, ...args], {
      stdio: ['ignore', stdout, 'inherit'],
      reject,
    });

  async create(files, agent) {
    const config = {
      agents: { doer: 'scripted', reviewer: 'scripted' },
      providers: { scripted: { command: [process.execPath, fileURLToPath(agent)] } },
      post_worktree_cmd: [],
    };
    const all = {
      ...files,
      '.liza/config.yaml': stringify(config) + (files['.liza/config.yaml'] ?? ''),
    };
    for (const [name, text] of Object.entries(all)) {
      mkdirSync(dirname(join(this.path, name)), { recursive: true });
      writeFileSync(join(this.path, name), text);
    }
    const git = (...args) => execa('git', args, { cwd: this.path });
    await git('init', '--initial-branch=main');
    // The person's own identity, signing key and hooks stay out of a scratch repository.
    await git('config', 'user.name', 'Liza demo');
    await git('config', 'user.email', 'demo@example.com');
    await git('config', 'commit.gpgsign', 'false');
    await git('config', 'core.hooksPath', '.git/hooks');
    await git('add', '--force', '.');
    await git('commit', '--message', 'Start the project');
  }

  /** Runs the example, and then says how to look around and how to shut down. */
  async show(work, lookAround) {
    // Ctrl-C reaches liza too, which pauses. This process stays to say how to shut down.
    process.on('SIGINT', () => undefined);
    try {
      await work();
      console.log(`
Web UI: ${(await this.liza(['ui'], { stdout: 'pipe' })).stdout}
It stays up until Liza has been idle for 30 minutes.

Look around:       ${this.command(lookAround)}
On your own code:  npm start -- -C path/to/repository run "what you want done"`);
    } catch (error) {
      console.error(`The demo did not finish. ${error.shortMessage ?? error.message}`);
      process.exitCode = 1;
    }
    console.log(`Shut down:         ${this.command('down')}`);
  }
}
