import type { Policy } from './policy.js';
import { foldersToPin, realPlace, type SettledRule } from './rules.js';

// Untested: this follows the profiles that Apple ships, and has not been run on a Mac.
// Of the lines that match an operation, the last counts.

const BASE = [
  '(version 1)',
  '(allow default)',
  '(deny file-read-data file-write*)',
  '(allow file-read-data (literal "/"))',
  '(allow file-read-data file-write* (subpath "/dev"))',
  '(deny network-outbound (remote unix-socket))',
  '(deny signal process-info*)',
  '(allow signal process-info* (target same-sandbox))',
  // Each would have a program outside run a command.
  '(deny appleevent-send lsopen job-creation)',
];
const RESOLVER =
  '(allow network-outbound (remote unix-socket (literal "/private/var/run/mDNSResponder")))';

const quoted = (path: string): string => `"${path.replace(/["\\]/g, '\\$&')}"`;

function hide(path: string): string[] {
  const place = `(subpath ${quoted(path)})`;
  return [
    `(deny file-read-data file-write* ${place})`,
    `(deny network-outbound (remote unix-socket ${place}))`,
  ];
}

function show(path: string, isWritable: boolean): string[] {
  const place = `(subpath ${quoted(path)})`;
  return [
    `(allow file-read-data ${place})`,
    `(${isWritable ? 'allow' : 'deny'} file-write* ${place})`,
    `(allow network-outbound (remote unix-socket ${place}))`,
  ];
}

// Without mounts nothing can take another's place. So that is hidden, and the job is led to the stand-in.
const linesOf = ({ path, access, standIn }: SettledRule): string[] =>
  access === 'hidden' || access === 'scratch' || standIn
    ? hide(path)
    : show(path, access === 'write');

/** Loopback is the machine's own, and a job's servers need it, so the ports in use are shut by name. */
const networkLines = (shutPorts: number[]): string[] => [
  '(deny network-outbound (remote ip "*:*"))',
  '(allow network-outbound (remote ip "localhost:*"))',
  ...shutPorts.map((port) => `(deny network-outbound (remote ip "localhost:${port}"))`),
];

export function seatbeltCommand(program: string, { rules, network }: Policy): string[] {
  const profile = [
    ...BASE,
    ...(network ? networkLines(network.shutPorts ?? []) : [RESOLVER]),
    ...rules.flatMap(linesOf),
    ...rules.flatMap(({ standIn, access }) =>
      standIn ? show(realPlace(standIn), access !== 'read') : [],
    ),
    ...foldersToPin(rules).map((path) => `(deny file-write-unlink (literal ${quoted(path)}))`),
  ];
  return [program, '-p', profile.join('\n')];
}
