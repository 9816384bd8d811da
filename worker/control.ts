import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { endOrphans, processListOf } from '../adapters/jobs/process-list.js';
import { endFrozen } from '../adapters/project/frozen.js';
import type { Project } from '../adapters/project/project.js';
import * as presence from '../adapters/project/worker-presence.js';
import { readText, writeText } from '../adapters/system/files.js';
import { endProcess } from '../adapters/system/process-identity.js';
import { lockHolder } from '../adapters/system/process-lock.js';
import { Silence } from '../adapters/system/pulse.js';
import { fileError, serverError } from '../domain/engine/errors.js';
import { startInBackground } from './background.js';
import { externalEndpoint } from './server/endpoint.js';

const STOP_GRACE_MS = 4000;
const SUPERVISOR_START_MS = 2000;

// These differ from one shell or terminal to the next, and mean nothing to an agent.
const VOLATILE =
  /^(_|PWD|OLDPWD|SHLVL|COLUMNS|LINES|COLORTERM|WINDOWID|INIT_CWD|LIZA_HOME|SSH_(TTY|CLIENT|CONNECTION)|(TERM|TMUX|ITERM|npm).*)$/;

export function ownDetails(project: Project, foreground: boolean): presence.WorkerDetails {
  const variables = Object.entries(process.env).filter(([name]) => !VOLATILE.test(name));
  const external = externalEndpoint();
  return {
    build: presence.buildId(),
    environment: createHash('sha256').update(JSON.stringify(variables.sort())).digest('hex'),
    root: project.root,
    server: external ? `${external.address}/${external.namespace}` : 'embedded',
    foreground,
  };
}

/** Ends the worker and its supervisor, but no agent. Answers whether there was a worker. */
export async function stopWorker(project: Project): Promise<boolean> {
  await rm(presence.wantedFile(project), { force: true });
  const supervisor = await lockHolder(presence.supervisorLock(project));
  if (supervisor) await endProcess(supervisor, STOP_GRACE_MS);
  const worker = await presence.liveWorker(project);
  if (worker) await endProcess(worker, STOP_GRACE_MS);
  await rm(presence.pidFile(project), { force: true });
  return worker !== undefined;
}

/**
 * Ends a worker that would not do what this process expects. Its agents live on, and the next
 * worker adopts them. `forAgents` also asks that new agents get this process's environment.
 */
export async function replaceUnfitWorker(project: Project, forAgents: boolean): Promise<void> {
  const worker = await presence.liveWorker(project);
  const wanted = ownDetails(project, false);
  if (worker && worker.server !== wanted.server) {
    throw serverError(
      `This project's worker uses the Temporal server ${worker.server}, and this shell is set for ` +
        `${wanted.server}. Set TEMPORAL_ADDRESS to match, or run liza down first.`,
    );
  }
  const isFit =
    worker?.build === wanted.build &&
    worker.root === wanted.root &&
    (!forAgents || worker.foreground || worker.environment === wanted.environment);
  // A supervisor without a worker would start one with its own old code and environment.
  if (!isFit) await stopWorker(project);
  await rm(presence.failureFile(project), { force: true });
}

let supervisorStartedAt = 0;
const supervisorSilences = new Map<string, Silence>();

export async function ensureSupervisor(project: Project): Promise<void> {
  if (Date.now() - supervisorStartedAt < SUPERVISOR_START_MS) return;
  const lock = presence.supervisorLock(project);
  const supervisor = await lockHolder(lock);
  const silence = supervisorSilences.get(lock) ?? new Silence();
  supervisorSilences.set(lock, silence);
  if (supervisor && !silence.frozen(supervisor, lock)) return;
  if (supervisor) await endFrozen(project, 'supervisor', supervisor);
  supervisorStartedAt = Date.now();
  startInBackground('supervisor', project);
}

/** Sees to it that a worker is running or on its way. Cheap enough to call every second. */
export async function ensureWorker(project: Project): Promise<void> {
  if (!existsSync(join(project.home, 'repository.json'))) {
    await endOrphans(processListOf(project));
    throw fileError(presence.homeGoneNotice());
  }
  const worker = await presence.liveWorker(project);
  if (worker?.foreground) return;
  if (!worker && existsSync(presence.failureFile(project))) {
    const log = presence.workerLog(project);
    const lastLines = ((await readText(log)) ?? '').trim().split('\n').slice(-5).join('\n');
    await stopWorker(project);
    throw serverError(
      `The worker cannot start. From ${log}:\n${lastLines}\nMend that, or try liza doctor.`,
    );
  }
  if (!presence.isWanted(project)) await writeText(presence.wantedFile(project), '');
  await ensureSupervisor(project);
}
