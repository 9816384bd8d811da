import { spawn, type ChildProcess } from 'node:child_process';
import { closeSync, mkdirSync, openSync, renameSync, statSync } from 'node:fs';
import type { Project } from '../adapters/project/project.js';
import { lizaHome, packagePath } from '../adapters/system/places.js';
import { workerLog } from '../adapters/project/worker-presence.js';

const LOG_LIMIT_BYTES = 5 * 1024 * 1024;
const SCRIPTS = { supervisor: 'dist/worker/supervisor-main.js', worker: 'bin/worker-main.js' };

/** Starts `supervisor-main` or `worker-main` in a session of its own, out of any terminal's reach. */
export function startInBackground(
  program: 'supervisor' | 'worker',
  project: Project,
): ChildProcess {
  const path = workerLog(project);
  mkdirSync(project.home, { recursive: true });
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > LOG_LIMIT_BYTES) {
    renameSync(path, `${path}.1`);
  }
  const log = openSync(path, 'a');
  try {
    const script = packagePath(SCRIPTS[program]);
    const child = spawn(process.execPath, [script, JSON.stringify(project)], {
      cwd: '/',
      env: { ...process.env, LIZA_HOME: lizaHome() },
      detached: true,
      stdio: ['ignore', log, log],
    });
    child.on('error', (error) => console.error(error.message)).unref();
    return child;
  } finally {
    closeSync(log);
  }
}

export const projectFromArguments = (): Project => JSON.parse(process.argv[2] ?? '') as Project;
