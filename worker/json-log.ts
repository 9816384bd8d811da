import { format } from 'node:util';
import { isAlert } from '../adapters/exports/logs.js';
import type { Project } from '../adapters/project/project.js';
import { EventReader } from '../adapters/store/events.js';
import { configError } from '../domain/engine/errors.js';
import { setting } from './server/endpoint.js';

interface Fields {
  level?: string;
  time?: string;
  action?: string;
  task?: string;
  agent?: string;
}

/** A log of plain text ignores the fields. */
export type Log = (message: string, fields?: Fields) => void;

const LOOK_EVERY_MS = 1000;

export function wantsJsonLog(): boolean {
  const written = setting('LIZA_LOG_FORMAT') ?? 'text';
  if (/^(json|text)$/i.test(written)) return written.toLowerCase() === 'json';
  throw configError(`LIZA_LOG_FORMAT is ${JSON.stringify(written)}. Set it to json or text.`);
}

/** The worker's log as JSON lines on stderr, with the board's events from now on among them. */
export async function jsonLog(project: Project): Promise<Log> {
  const { redactorFor } = await import('../adapters/secrets/redactor.js');
  let redactor = await redactorFor(project.root);
  const log: Log = (text, { time = new Date().toISOString(), level = 'info', ...fields } = {}) => {
    const line = { time, level, project: project.id, message: redactor.redact(text), ...fields };
    process.stderr.write(`${JSON.stringify(line)}\n`);
  };
  // Or a stray complaint would put a line that is not JSON among the rest.
  console.error = (...parts: unknown[]) => log(format(...parts), { level: 'error' });

  const events = new EventReader(project);
  await events.next();
  const follow = async (): Promise<void> => {
    const news = await events.next();
    if (news.length) redactor = await redactorFor(project.root).catch(() => redactor);
    for (const { time, action, task, agent, detail } of news) {
      log(detail || action, {
        time,
        level: isAlert(action) ? 'warn' : 'info',
        action,
        task,
        agent,
      });
    }
  };
  const again = (): void =>
    void setTimeout(() => void follow().then(again, again), LOOK_EVERY_MS).unref();
  again();
  return log;
}
