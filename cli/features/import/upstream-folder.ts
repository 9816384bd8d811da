import { cp, lstat, readFile, readlink } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import { execa } from 'execa';
import { parse, stringify } from 'yaml';
import type { Project } from '../../../adapters/project/project.js';
import { BUILT_IN_PROVIDERS } from '../../../adapters/providers/index.js';
import { readUserFile } from '../../../adapters/system/user-file.js';
import type { BoardAgent, BoardFile } from '../../../domain/board/board-file.js';
import { Models, translateConfig } from '../../../domain/board/upstream-config.js';
import { configError, messageOf, validationError } from '../../../domain/engine/errors.js';
import { parseConfig } from '../../../domain/input/config/config.js';
import type { Config } from '../../../domain/settings.js';

// What the Go Liza leaves in a repository beside its board.

async function commandOf(pid: number): Promise<string> {
  if (process.platform === 'linux') {
    return (await readFile(`/proc/${pid}/cmdline`, 'utf8')).replaceAll('\0', ' ');
  }
  return (await execa('/bin/ps', ['-o', 'command=', '-p', String(pid)])).stdout;
}

/** A pid proves nothing, as the system reuses it. The process must be `liza agent ROLE`, run here. */
async function isAtWork({ pid, role }: BoardAgent, root: string): Promise<boolean> {
  if (!pid || !role) return false;
  const command = await commandOf(pid).catch(() => '');
  const words = command.trim().split(/\s+/);
  if (!/liza[^/\s]* /.test(command) || !words.includes('agent') || !words.includes(role))
    return false;
  const folder = await readlink(`/proc/${pid}/cwd`).catch(() => root);
  return `${folder}${sep}`.startsWith(root + sep) || command.includes(root);
}

export async function assertUpstreamIsDown(agents: BoardAgent[], root: string): Promise<void> {
  const alive = [];
  for (const agent of agents) {
    if (await isAtWork(agent, root)) alive.push(`${agent.id} (pid ${agent.pid})`);
  }
  if (!alive.length) return;
  throw validationError(
    `The Go Liza is still at work on this board: ${alive.join(', ')}. ` +
      'Run its own liza stop, wait for its agents to exit, and import again.',
  );
}

/** Copies all of `.liza/` to where git clean cannot reach it. */
export async function backUpFolder({ root, store }: Project): Promise<string> {
  const backup = join(store, 'backups', new Date().toISOString().replace(/[:.]/g, '-'));
  await cp(join(root, '.liza'), backup, {
    recursive: true,
    verbatimSymlinks: true,
    preserveTimestamps: true,
    filter: async (path) => {
      const entry = await lstat(path);
      return !entry.isSocket() && !entry.isFIFO();
    },
  });
  return backup;
}

async function modelsBeside(file: string): Promise<ReturnType<typeof Models.parse>> {
  const path = join(dirname(file), 'models.yaml');
  const text = (await readUserFile(path)) ?? '';
  try {
    return Models.parse(parse(text) ?? {});
  } catch (cause) {
    const shape = 'defaults and roles, with entries such as {cli: claude, model: opus}';
    throw configError(`${path} must be YAML that holds ${shape}. Mend it.`, { cause });
  }
}

interface CarriedConfig {
  text: string;
  config: Config;
  unused: string[];
}

/** The `.liza/config.yaml` that says what the board's `config` and its models.yaml say. */
export async function carriedConfig(file: string, board: BoardFile): Promise<CarriedConfig> {
  const { settings, unused } = translateConfig(
    { config: board.config ?? {}, models: await modelsBeside(file) },
    BUILT_IN_PROVIDERS.map(({ name }) => name),
  );
  const text = `# Carried over by liza import.\n${stringify({ version: 1, ...settings }, { lineWidth: 0 })}`;
  try {
    return { text, config: parseConfig(text, 'config'), unused };
  } catch (error) {
    throw configError(messageOf(error).replace(/^config:\d+/, `The config in ${file}`));
  }
}
