import { existsSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { isInside } from '../system/places.js';
import { networkLine } from './hosts.js';
import { keysFolder, privateFolders, type Policy } from './policy.js';
import { ruleOver } from './rules.js';
import { homeIn } from './user-places.js';

// The kernel tells only the job what it refused, so this reads the job's complaints.

const LONGEST_LINE = 1000;
const MOST_DENIALS = 5;

const READ_ONLY =
  process.platform === 'darwin'
    ? /operation not permitted|EPERM/i
    : /read-only file ?system|EROFS/i;
const UNREADABLE =
  /no such file|permission denied|not permitted|ENOENT|EACCES|ECONNREFUSED|connect|not found/i;
const UNSET = /not set|unset|undefined|missing|required|empty|replace env|KeyError|set the/i;
const SSH_FAILED = /Permission denied \(publickey|Host key verification failed/;
const NO_NETWORK =
  /EAI_AGAIN|ENOTFOUND|ENETUNREACH|not resolve|name resolution|network is unreachable/i;
const LOOPBACK_REFUSED = /(?:ECONNREFUSED|connect to) (?:127\.0\.0\.1|localhost)(?::| port )(\d+)/;
const OWN_HOME = 'HOME=$(mktemp -d) before the command';
const SCRATCH_NAME = /[\da-f]{8}|\d{4}|^\.?tmp./;
// With ": " in it, what is in quotes is a whole complaint inside an agent's JSON.
const PATH = /['"‘`]((?:\.\.)?\/(?:(?!: )[^'"’`])+)['"’`]|(?<=^|[\s(=])((?:\.\.)?\/[^\s:,'")]+)/g;

const allowLine = (key: string, value: string): string =>
  `sandbox: { allow: { ${key}: [${JSON.stringify(value)}] } }`;

const denial = (what: string, line: string): string => `The sandbox ${what}. To allow it: ${line}`;

export const wantsOwnHome = (denials: string[]): boolean =>
  denials.some((it) => it.endsWith(OWN_HOME));

function writeDenial(line: string, { rules }: Policy, cwd: string): string | undefined {
  const paths = [...line.matchAll(PATH)].map(([, quoted, bare]) =>
    resolve(cwd, quoted ?? bare ?? ''),
  );
  const path = paths.findLast((it) => ruleOver(rules, it)?.access !== 'write');
  if (!path || isInside(path, keysFolder())) return undefined;
  const what = `refused a write to ${path}`;
  const isInHome = dirname(path) === homeIn(process.env);
  if (isInHome && !existsSync(path) && SCRATCH_NAME.test(basename(path))) {
    // The name differs each time, so no listed path would fit it.
    return denial(what, OWN_HOME);
  }
  // A program that makes one file in a folder will make others.
  const isOwnEntry = existsSync(path) || isInHome || dirname(path) === '/';
  return denial(what, allowLine('paths', isOwnEntry ? path : dirname(path)));
}

function readDenial(line: string, { rules }: Policy): string | undefined {
  const hidden = rules.find(
    ({ access, kind, path, given }) =>
      access === 'hidden' &&
      kind !== 'missing' &&
      ![keysFolder(), privateFolders()].includes(given) &&
      (line.includes(path) || line.includes(given)),
  );
  if (!hidden) return undefined;
  const { path, kind } = hidden;
  return denial(`hides ${path}`, allowLine(kind === 'socket' ? 'sockets' : 'read', path));
}

function variableDenial(line: string, { hiddenVariables }: Policy): string | undefined {
  const words = UNSET.test(line)
    ? line.split(/\W+/)
    : SSH_FAILED.test(line)
      ? ['SSH_AUTH_SOCK']
      : [];
  const name = hiddenVariables.find((it) => words.includes(it));
  if (name) return denial(`hides ${name}`, allowLine('variables', name));
  return SSH_FAILED.test(line) ? denial('hides SSH keys', allowLine('read', '~/.ssh')) : undefined;
}

function networkDenial(line: string): string | undefined {
  const port = LOOPBACK_REFUSED.exec(line)?.[1];
  if (port) return denial(`hides this machine's port ${port}`, networkLine(`localhost:${port}`));
  if (!NO_NETWORK.test(line)) return undefined;
  return denial('lets only listed hosts be reached, by its proxy', 'sandbox: { network: open }');
}

/** What the sandbox seems to have refused, each with the line of the config that would allow it. */
export function denialsIn(
  output: string,
  refusedHosts: string[],
  policy: Policy,
  cwd: string,
): string[] {
  // An agent's tools speak from inside its JSON.
  const lines = output.replaceAll('\\"', '"').split(/\n|\\n/);
  const found = lines
    .map((line) => line.slice(-LONGEST_LINE))
    .map(
      (line) =>
        (READ_ONLY.test(line) ? writeDenial(line, policy, cwd) : undefined) ??
        (UNREADABLE.test(line) ? readDenial(line, policy) : undefined) ??
        variableDenial(line, policy) ??
        (policy.hosts ? networkDenial(line) : undefined),
    );
  const hosts = refusedHosts.map((host) =>
    denial(`refused a connection to ${host}`, networkLine(host)),
  );
  return [...new Set([...hosts, ...found])].filter((it) => it !== undefined).slice(0, MOST_DENIALS);
}
