import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '../../domain/engine/errors.js';
import { signalProcess, type ProcessIdentity } from '../system/process-identity.js';
import type { LaunchRecord } from './job-record.js';
import { processTable, type ProcessRow } from './process-table.js';

interface Ending {
  /** From SIGTERM to SIGKILL. */
  graceMs: number;
  /** The job lived a moment ago, so its group's id cannot have gone to a stranger since. */
  wasSeenAlive?: boolean;
}

const keyOf = ({ pid, started }: ProcessIdentity): string => `${pid} ${started}`;

/** Remembers what it has found, because ending a parent cuts the trail to its children. */
export function treeFinder(launch: LaunchRecord, wasSeenAlive: boolean): () => ProcessRow[] {
  const known = new Set([launch.wrapper, launch.command].map(keyOf));
  const groups = new Set(wasSeenAlive ? [launch.wrapper.pid] : []);
  return () => {
    const table = processTable(launch.wrapper).filter(({ pid }) => pid !== process.pid);
    const members = new Map<number, ProcessRow>();
    let found = table.filter((row) => known.has(keyOf(row)) || row.hasVariable(launch.marker));
    do {
      for (const row of found) {
        members.set(row.pid, row);
        known.add(keyOf(row));
        for (const id of row.groups)
          if (id === row.pid || id === launch.wrapper.pid) groups.add(id);
      }
      found = table.filter(
        (row) =>
          !members.has(row.pid) &&
          (members.has(row.parent) || row.groups.some((id) => groups.has(id))),
      );
    } while (found.length > 0);
    // An emptied group's id is free for reuse.
    for (const id of groups) if (!table.some((row) => row.groups.includes(id))) groups.delete(id);
    return [...members.values()];
  };
}

/** Ends every process of the job, found by marker, group and ancestry, and waits for them. */
export async function endTree(
  launch: LaunchRecord,
  { graceMs, wasSeenAlive }: Ending,
): Promise<void> {
  const findTree = treeFinder(launch, wasSeenAlive ?? false);
  const killAt = performance.now() + graceMs;
  const asked = new Set<string>();
  const beyondReach = new Set<string>();
  // One empty look is not enough: a daemon in the middle of its fork or exec can slip past it.
  for (let emptyLooks = 0; ;) {
    const members = findTree().filter((member) => !beyondReach.has(keyOf(member)));
    emptyLooks = members.length > 0 ? 0 : emptyLooks + 1;
    if (emptyLooks === 2) return;
    for (const member of members) {
      try {
        if (performance.now() >= killAt) {
          signalProcess(member, 'SIGKILL');
        } else if (!asked.has(keyOf(member))) {
          asked.add(keyOf(member));
          signalProcess(member, 'SIGTERM');
          signalProcess(member, 'SIGCONT');
        }
      } catch (error) {
        // It became another user, as with sudo. Waiting for it would never end.
        if (!hasCode(error, 'EPERM')) throw error;
        beyondReach.add(keyOf(member));
      }
    }
    await sleep(asked.size > 1 ? 25 : 5);
  }
}
