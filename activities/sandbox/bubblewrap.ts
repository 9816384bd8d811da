import type { Policy } from './policy.js';
import { foldersToPin, type SettledRule } from './rules.js';

// Not --die-with-parent: a job must outlive its runner, and a stop must leave it its grace.
const ISOLATION = ['--unshare-pid', '--unshare-ipc', '--new-session', '--cap-drop', 'ALL'];
// What root needs to unpack archives and run a server as another user. None undoes a mount.
const ROOT_KEEPS = ['CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'SETUID', 'SETGID', 'KILL'];

function mountOf({ path, access, kind, standIn }: SettledRule): string[] {
  if (standIn) return ['--ro-bind', standIn, path];
  // A place can go before the job starts, as when the user removes a worktree.
  if (access === 'read') return ['--ro-bind-try', path, path];
  if (access === 'write')
    return [path.startsWith('/dev/') ? '--dev-bind-try' : '--bind-try', path, path];
  // Devices are off on such a mount, so to open the file is an error.
  return kind === 'folder' ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path];
}

export function bubblewrapArguments({ rules, hosts }: Policy): string[] {
  const present = rules.filter(({ kind }) => kind !== 'missing');
  // A mount point cannot be renamed.
  const pins = foldersToPin(rules).map((path) => ({ path, mount: ['--bind-try', path, path] }));
  const mounts = [...present.map((rule) => ({ ...rule, mount: mountOf(rule) })), ...pins];
  return [
    ...ISOLATION,
    ...(process.getuid?.() === 0 ? ROOT_KEEPS.flatMap((it) => ['--cap-add', `CAP_${it}`]) : []),
    ...(hosts ? ['--unshare-net'] : []),
    ...['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'],
    ...mounts.sort((a, b) => a.path.length - b.path.length).flatMap(({ mount }) => mount),
    ...present
      .filter(({ access, kind }) => access === 'hidden' && kind === 'folder')
      .flatMap(({ path }) => ['--remount-ro', path]),
    '--',
  ];
}
