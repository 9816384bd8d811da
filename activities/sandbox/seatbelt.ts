import type { Policy } from './policy.js';
import { foldersToPin, type SettledRule } from './rules.js';

// Untested: this follows the profiles that Apple ships, and has not been run on a Mac.
// Of the lines that match an operation, the last counts.

const BASE = [
  '(version 1)',
  '(allow default)',
  '(deny file-write*)',
  '(allow file-write* (subpath "/dev"))',
  '(deny signal process-info*)',
  '(allow signal process-info* (target same-sandbox))',
  // Each would have a program outside run a command.
  '(deny appleevent-send lsopen job-creation)',
];
const LOOPBACK_ONLY = [
  '(deny network-outbound (remote ip "*:*"))',
  '(allow network-outbound (remote ip "localhost:*"))',
];

const quoted = (path: string): string => `"${path.replace(/["\\]/g, '\\$&')}"`;

function linesOf({ path, access, standIn }: SettledRule): string[] {
  const place = `(subpath ${quoted(path)})`;
  const sockets = `network-outbound (remote unix-socket ${place})`;
  // Without mounts nothing can stand in for a file, so the file is hidden.
  if (access === 'hidden' || standIn) {
    return [`(deny file-read-data file-write* ${place})`, `(deny ${sockets})`];
  }
  const writing = access === 'read' ? 'deny' : 'allow';
  return [
    `(allow file-read-data ${place})`,
    `(${writing} file-write* ${place})`,
    `(allow ${sockets})`,
  ];
}

export function seatbeltArguments({ rules, hosts }: Policy): string[] {
  const profile = [
    ...BASE,
    ...(hosts ? LOOPBACK_ONLY : []),
    ...rules.flatMap(linesOf),
    ...foldersToPin(rules).map((path) => `(deny file-write-unlink (literal ${quoted(path)}))`),
  ];
  return ['-p', profile.join('\n')];
}
