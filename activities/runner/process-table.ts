import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import type { ProcessIdentity } from '../system/process-identity.js';

export interface ProcessRow extends ProcessIdentity {
  parent: number;
  /** The ids of its process group and, where the system tells, its session. */
  groups: number[];
  hasVariable(name: string): boolean;
}

/** Empty for a process that has just ended or is another user's. */
function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'latin1');
  } catch {
    return '';
  }
}

// Reading a process's environment can block on its memory, so older processes are passed over.
function tableFromProc(notBefore: ProcessIdentity): ProcessRow[] {
  const boot = readProc('sys/kernel/random/boot_id').trim();
  const [earliestBoot, earliestTick] = notBefore.started.split(':');
  if (boot !== earliestBoot) return [];
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      const stat = readProc(`${pid}/stat`);
      const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
      const [state, parent, group, session] = fields;
      if (!stat || state === 'Z' || Number(fields[19]) < Number(earliestTick)) return [];
      return {
        pid: Number(pid),
        started: `${boot}:${fields[19]}`,
        parent: Number(parent),
        groups: [Number(group), Number(session)],
        hasVariable: (name: string) => `\0${readProc(`${pid}/environ`)}`.includes(`\0${name}=`),
      };
    });
}

export function tableFromPs(): ProcessRow[] {
  const withEnvironment = process.platform === 'darwin' ? '-AEww' : 'axeww';
  const columns = 'pid=,ppid=,pgid=,stat=,lstart=,command=';
  const listing = execFileSync('/bin/ps', [withEnvironment, '-o', columns], {
    encoding: 'latin1',
    env: { LC_ALL: 'C', TZ: 'UTC' },
    maxBuffer: Infinity,
  });
  return listing.split('\n').flatMap((line) => {
    const [pid, parent, group, state, ...start] = line.trim().split(/\s+/, 9);
    if (!state || state.startsWith('Z')) return [];
    return {
      pid: Number(pid),
      started: start.join(' '),
      parent: Number(parent),
      groups: [Number(group)],
      hasVariable: (name: string) => line.includes(` ${name}=`),
    };
  });
}

/** The living processes; those older than `notBefore` may be left out. */
export const processTable = (notBefore: ProcessIdentity): ProcessRow[] =>
  process.platform === 'linux' ? tableFromProc(notBefore) : tableFromPs();
