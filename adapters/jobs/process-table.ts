import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { ProcessIdentity } from '../system/process-identity.js';

export interface ProcessRow extends ProcessIdentity {
  parent: number;
  /** The ids of its process group and, where the system tells, its session. */
  groups: number[];
  name: string;
  hasVariable(name: string): boolean;
  residentBytes(): number;
  /** Where the system tells: less mapped files, and with only its part of what it shares. */
  ownBytes(): number;
}

/** Empty for a process that has just ended or is another user's. */
function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'latin1');
  } catch {
    return '';
  }
}

/** The sum of these fields of a file in /proc. Undefined if it has none of them. */
function bytesIn(path: string, fields: string): number | undefined {
  const found = [...readProc(path).matchAll(new RegExp(`^(?:${fields}):\\s+(\\d+) kB`, 'gm'))];
  return found.length ? found.reduce((sum, [, kB]) => sum + Number(kB) * 1024, 0) : undefined;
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
      const residentBytes = (): number => bytesIn(`${pid}/status`, 'VmRSS') ?? 0;
      return {
        pid: Number(pid),
        started: `${boot}:${fields[19]}`,
        parent: Number(parent),
        groups: [Number(group), Number(session)],
        name: stat.slice(stat.indexOf('(') + 1, stat.lastIndexOf(')')),
        residentBytes,
        ownBytes: () => bytesIn(`${pid}/smaps_rollup`, 'Pss_Anon|Pss_Shmem') ?? residentBytes(),
        hasVariable: (name: string) => `\0${readProc(`${pid}/environ`)}`.includes(`\0${name}=`),
      };
    });
}

export function tableFromPs(): ProcessRow[] {
  const withEnvironment = process.platform === 'darwin' ? '-AEww' : 'axeww';
  const columns = 'pid=,ppid=,pgid=,stat=,rss=,lstart=,command=';
  const listing = execFileSync('/bin/ps', [withEnvironment, '-o', columns], {
    encoding: 'latin1',
    env: { LC_ALL: 'C', TZ: 'UTC' },
    maxBuffer: Infinity,
  });
  return listing.split('\n').flatMap((line) => {
    const [pid, parent, group, state, kB, ...start] = line.trim().split(/\s+/, 11);
    if (!state || state.startsWith('Z')) return [];
    const name = basename(start.pop() ?? '');
    const residentBytes = (): number => Number(kB) * 1024;
    return {
      pid: Number(pid),
      started: start.join(' '),
      parent: Number(parent),
      groups: [Number(group)],
      name,
      residentBytes,
      ownBytes: residentBytes,
      hasVariable: (name: string) => line.includes(` ${name}=`),
    };
  });
}

/** The living processes; those older than `notBefore` may be left out. */
export const processTable = (notBefore: ProcessIdentity): ProcessRow[] =>
  process.platform === 'linux' ? tableFromProc(notBefore) : tableFromPs();
