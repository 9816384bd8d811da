import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { checkChoice } from '../../../adapters/providers/check-choice.js';
import { variablesFor } from '../../../adapters/providers/env-file.js';
import { BUILT_IN_PROVIDERS } from '../../../adapters/providers/index.js';
import {
  notInstalled,
  programOf,
  recognizedProgram,
} from '../../../adapters/providers/installed.js';
import type { InteractiveLaunch } from '../../../adapters/providers/interactive.js';
import type { Provider } from '../../../adapters/providers/provider.js';
import { writeText } from '../../../adapters/system/files.js';
import { providerError, usageError } from '../../../domain/engine/errors.js';
import { shellWord } from '../../../domain/engine/text.js';
import type { SetupStep } from '../../../domain/settings.js';
import { quoted, suggestion } from '../../../domain/wording.js';
import {
  type CatalogEntry,
  type PaneAgent,
  projectNamed,
  readCatalog,
  type WorkProject,
} from './catalog.js';
import { startPane, stopPane } from './engine/panes.js';
import { ensureEngine } from './engine/server.js';
import { requireTmux } from './engine/tmux.js';
import {
  conversationOf,
  sessionFile,
  signsFolder,
  STATE_HOOKS,
  stateFile,
  writeSign,
} from './signs.js';

/** In an agent's place, for work by hand. */
export const SHELL = 'shell';

const OFFERED = BUILT_IN_PROVIDERS.filter(({ interactive }) => interactive);

export const providerOf = (agent: string): Provider | undefined =>
  OFFERED.find(({ name }) => name === agent);

export async function installedAgents(): Promise<string[]> {
  const programs = await Promise.all(OFFERED.map((provider) => recognizedProgram(provider, '/')));
  return [...OFFERED.filter((_, at) => programs[at]).map(({ name }) => name), SHELL];
}

// csh takes -l only by itself.
function loginShell(): string {
  const shell = process.env.SHELL ?? '';
  return existsSync(shell) && !basename(shell).includes('csh') ? shell : '/bin/sh';
}

/** Gives the agent's program. */
export async function assertCanStart(
  { agent, model, effort, autonomy }: PaneAgent,
  { path }: WorkProject,
): Promise<string> {
  await requireTmux();
  if (agent === SHELL) return loginShell();
  const provider = providerOf(agent);
  if (!provider) {
    const names = [...OFFERED.map(({ name }) => name), SHELL];
    throw usageError(`There is no agent ${quoted(agent)}. ${suggestion(agent, names)}`);
  }
  checkChoice({ provider: agent, model, effort }, provider, '--effort');
  if (autonomy === 'full' && !provider.interactive?.offersFullAutonomy)
    throw usageError(`${agent} has no way to work without asking. Choose normal autonomy.`);
  await variablesFor(path, agent);
  const program = await programOf(provider, path);
  if (program) return program;
  throw providerError(notInstalled(provider));
}

function launchOf(worktree: CatalogEntry): InteractiveLaunch {
  const { id, agent, path, task, model, effort, autonomy } = worktree;
  const hooks = STATE_HOOKS[agent];
  const known = conversationOf(id);
  // One with hooks that has named no conversation never got as far as its task.
  const latest = !hooks && existsSync(stateFile(id)) ? 'latest' : undefined;
  const conversation = known ? { id: known } : latest;
  const request = {
    cwd: path,
    model,
    effort,
    autonomy,
    hooks,
    conversation,
    prompt: conversation ? undefined : task,
  } as const;
  return providerOf(agent)?.interactive?.launch(request) ?? { command: [SHELL], env: {} };
}

/** Starts the worktree's agent anew, in the conversation that it had. `setup` runs first, on its screen. */
export async function startAgent(worktree: CatalogEntry, setup: SetupStep[] = []): Promise<void> {
  const { id, path, agent } = worktree;
  const project = projectNamed(await readCatalog(), worktree.project);
  const program = await assertCanStart(worktree, project);
  await ensureEngine();
  await stopPane(id);
  const { command, env } = launchOf(worktree);
  const variables = {
    ...{ ...(await variablesFor(project.path, agent)), ...env },
    ...{ LIZA_WORKSPACE_STATE: stateFile(id), LIZA_WORKSPACE_SESSION: sessionFile(id) },
  };
  // A script, since tmux and the login shell would each read the words anew. It may hold a key.
  const script = join(signsFolder(id), 'start.sh');
  const lines = [
    'rm -f "$0"; unset TMUX TMUX_PANE LIZA_WORKSPACE_START',
    `cd ${shellWord(path)} || exit`,
    `PATH="$PATH":${shellWord(process.env.PATH ?? '')}`,
    ...setup.map(
      ({ run, cwd = '.' }) =>
        `(cd ${shellWord(cwd)} && /bin/sh -c ${shellWord(run)}) || echo ${shellWord(`Set-up failed: ${run}`)}`,
    ),
    ...Object.entries(variables).map(([name, value]) => `export ${shellWord(`${name}=${value}`)}`),
    `exec ${[program, ...command.slice(1)].map(shellWord).join(' ')}`,
  ];
  writeSign(id, 'idle', true);
  await writeText(script, `${lines.join('\n')}\n`, 0o600);
  await startPane(
    id,
    [loginShell(), '-l', '-i', '-c', 'exec /bin/sh "$LIZA_WORKSPACE_START"'],
    `LIZA_WORKSPACE_START=${script}`,
  );
}
