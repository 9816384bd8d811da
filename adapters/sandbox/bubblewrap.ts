import type { Policy } from './policy.js';
import { foldersToPin, type SettledRule, standInFor } from './rules.js';

// Not --die-with-parent: a job must outlive its runner, and a stop must leave it its grace.
const ISOLATION = ['--unshare-pid', '--unshare-ipc', '--new-session', '--cap-drop', 'ALL'];
// What root needs to unpack archives and run a server as another user. None undoes a mount.
const ROOT_KEEPS = ['CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'SETUID', 'SETGID', 'KILL'];

// The relay must listen on ports 53 and 443. Only while it sets up can bubblewrap allow that, and
// it takes a file's content from a descriptor.
const WITH_A_ZERO = ['/bin/sh', '-c', 'exec "$@" 5<<END\n0\nEND', 'liza-job'];
const OPEN_LOW_PORTS = ['--file', '5', '/proc/sys/net/ipv4/ip_unprivileged_port_start'];

/** overlayfs needs an empty folder beside the one that takes the writes. */
export const overlayWorkOf = (standIn: string): string => `${standIn}.work`;

function mountOf({ path, access, kind, standIn, layers }: SettledRule): string[] {
  if (standIn && layers) {
    const lower = layers.flatMap((layer) => ['--overlay-src', layer]);
    return [...lower, '--overlay', standIn, overlayWorkOf(standIn), path];
  }
  if (standIn) return [access === 'read' ? '--ro-bind' : '--bind', standIn, path];
  // A place can go before the job starts, as when the user removes a worktree.
  if (access === 'read') return ['--ro-bind-try', path, path];
  if (access === 'write')
    return [path.startsWith('/dev/') ? '--dev-bind-try' : '--bind-try', path, path];
  // Devices are off on such a mount, so to open the file is an error.
  return kind === 'folder' ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path];
}

export function bubblewrapCommand(program: string, { rules, links, network }: Policy): string[] {
  const present = rules.filter(({ kind }) => kind !== 'missing');
  const steps = [
    ...present.map((rule) => ({ path: rule.path, words: mountOf(rule) })),
    // A mount point cannot be renamed.
    ...foldersToPin(rules).map((path) => ({ path, words: ['--bind-try', path, path] })),
    ...links
      .filter(({ path }) => !standInFor(rules, path))
      .map(({ path, target }) => ({ path, words: ['--symlink', target, path] })),
  ];
  return [
    ...(network?.resolvesNames ? WITH_A_ZERO : []),
    ...[program, ...ISOLATION],
    ...(process.getuid?.() === 0 ? ROOT_KEEPS.flatMap((it) => ['--cap-add', `CAP_${it}`]) : []),
    ...(network ? ['--unshare-net'] : []),
    ...['--dev', '/dev', '--proc', '/proc'],
    ...(network?.resolvesNames ? OPEN_LOW_PORTS : []),
    // Root could otherwise name a program that the kernel runs outside.
    ...['--ro-bind', '/proc/sys', '/proc/sys'],
    ...steps.sort((a, b) => a.path.length - b.path.length).flatMap(({ words }) => words),
    ...present
      .filter(({ access, kind }) => access === 'hidden' && kind === 'folder')
      .flatMap(({ path }) => ['--remount-ro', path]),
    ...(present.some(({ path }) => path === '/') ? [] : ['--remount-ro', '/']),
    '--',
  ];
}
