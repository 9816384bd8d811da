import { appendFileSync, existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { noteEvent, parseLine } from './events.js';
import type { Project } from '../project/project.js';
import { onMended } from '../system/set-aside.js';
import { textAt } from '../records/copies.js';

const untoldFile = ({ store }: Project): string => join(store, 'untold.jsonl');

/** From now on, what this process mends goes to `tell` and into the project's alerts. */
export function reportMending(project: Project, tell: (line: string) => void): void {
  onMended((detail) => {
    tell(detail);
    if (!existsSync(project.store)) return;
    noteEvent(project, { key: `mended@${detail}`, action: 'mended', detail }).catch(
      () => undefined,
    );
  });
}

/** Nobody reads a worker's output, so the next command passes its words on. */
export function keepUntold(project: Project, line: string): void {
  try {
    appendFileSync(untoldFile(project), `\n${JSON.stringify(line)}`);
  } catch {
    // The worker's log has it.
  }
}

/** Of several commands that ask at once, one gets the lines. */
export function takeUntold(project: Project): string[] {
  const taken = `${untoldFile(project)}.${process.pid}.tmp`;
  try {
    renameSync(untoldFile(project), taken);
  } catch {
    return [];
  }
  const lines = textAt(taken)?.split('\n') ?? [];
  rmSync(taken);
  return lines.flatMap(parseLine<string>);
}
