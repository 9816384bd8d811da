import { existsSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { configError, LizaError, messageOf } from '../../domain/engine/errors.js';
import { headline } from '../../domain/engine/text.js';
import type { Config } from '../../domain/settings.js';
import { capture } from '../system/capture.js';
import { findExecutable } from '../system/executables.js';
import { removePath } from '../system/paths.js';
import { bubblewrapCommand } from './bubblewrap.js';
import { findBubblewrap, getBubblewrap } from './get-bubblewrap.js';
import type { Network } from './network.js';
import { type Policy, privateFolders } from './policy.js';
import { type Rule, settle } from './rules.js';
import { seatbeltCommand } from './seatbelt.js';
import { prepareStandIns } from './stand-ins.js';
import { systemRules } from './toolchains.js';
import { hasMounts } from './user-places.js';

/** The program that makes the sandbox and what it can do here, or why there is none. */
export interface Isolation {
  program?: string;
  lack?: string;
  /** Without overlays, layers are copied. */
  hasOverlays?: boolean;
  /** Without these, a job reaches hosts only by the proxy that its variables name. */
  hasLowPorts?: boolean;
}

const PROBE_TIMEOUT_MS = 20_000;
const NOT_INSTALLED = 'bubblewrap is not installed. Install it: sudo apt install bubblewrap';
// Ubuntu's profile covers /usr/bin/bwrap alone, and so not a copy that Liza fetched.
const NOT_ALLOWED =
  "Let it make namespaces. In a container: the security_opt of the worker in Liza's docker-compose.yml. " +
  'On Ubuntu: sudo apt install bubblewrap apparmor-profiles && sudo install ' +
  '/usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d && sudo systemctl reload apparmor';

/** The words that go before a job's command. */
export const sandboxCommand = (program: string, policy: Policy): string[] =>
  (hasMounts ? bubblewrapCommand : seatbeltCommand)(program, policy);

/** What the program said if it failed. */
async function complaintOf(
  program: string,
  network: Network,
  rules: Rule[] = [],
): Promise<string | undefined> {
  const view = settle([...systemRules(), ...rules]);
  prepareStandIns(view);
  const [first = '', ...words] = sandboxCommand(program, { ...view, hiddenVariables: [], network });
  const options = { input: '', env: {}, timeoutMs: PROBE_TIMEOUT_MS };
  const { exitCode, stderr } = await capture(
    first,
    [...words, '/bin/sh', '-c', ':'],
    options,
  ).catch((error: unknown) => ({ exitCode: undefined, stderr: messageOf(error) }));
  return exitCode === 0 ? undefined : headline(stderr.trim() || 'it gave no reason', 200);
}

/** Overlays need bubblewrap 0.10, and a file system under LIZA_HOME that can hold them. */
async function canOverlay(program: string): Promise<boolean> {
  // To look must not make LIZA_HOME.
  let parent = privateFolders();
  while (!existsSync(parent)) parent = dirname(parent);
  const folder = await mkdtemp(join(parent, '.liza-probe-'));
  try {
    const rule = { path: '/probe', standIn: join(folder, 'upper'), layers: ['/etc'] };
    return !(await complaintOf(program, { hosts: [] }, [{ ...rule, access: 'scratch' }]));
  } finally {
    await removePath(folder);
  }
}

/** Installs nothing. */
export async function probe(): Promise<Isolation> {
  const program = await (hasMounts ? findBubblewrap() : findExecutable('/usr/bin/sandbox-exec'));
  if (!program) return { lack: hasMounts ? NOT_INSTALLED : 'sandbox-exec is missing.' };
  const hasLowPorts =
    hasMounts && !(await complaintOf(program, { hosts: [], resolvesNames: true }));
  const said = hasLowPorts ? undefined : await complaintOf(program, { hosts: [] });
  if (said)
    return { lack: `${program} cannot run (${said}).${hasMounts ? ` ${NOT_ALLOWED}` : ''}` };
  return { program, hasLowPorts, hasOverlays: hasMounts && (await canOverlay(program)) };
}

const noSandbox = (lack: string): LizaError =>
  configError(
    `Liza runs no agent and no check without its sandbox, and ${lack} ` +
      '(or, on a machine that holds nothing of value, set sandbox: off in .liza/config.yaml)',
  );

/** Tries the sandbox out, and gets bubblewrap if it is missing. Undefined if the sandbox is off. */
export async function findIsolation(
  config: Config,
  say: (line: string) => void = () => undefined,
): Promise<Isolation | undefined> {
  if (config.sandbox === 'off') return undefined;
  const isolation = await probe();
  return isolation.lack === NOT_INSTALLED && (await getBubblewrap(say)) ? probe() : isolation;
}

/** As `findIsolation`, for a command that cannot go on without. */
export async function chooseIsolation(config: Config): Promise<Isolation | undefined> {
  const isolation = await findIsolation(config);
  sandboxProgram(isolation);
  return isolation;
}

/** The program for a job's sandbox. Undefined only if the user has turned that off. */
export function sandboxProgram(isolation: Isolation | undefined): string | undefined {
  if (isolation?.lack) throw noSandbox(isolation.lack);
  return isolation?.program;
}

export function describeIsolation(isolation: Isolation | undefined, config: Config): string {
  if (!isolation) return 'off. Agents and checks can read and change all that you can.';
  if (isolation.lack) return `none, since ${isolation.lack}`;
  const { network } = config.sandboxRules ?? {};
  const reach = Array.isArray(network)
    ? `network limited to ${[...network, "the providers' hosts"].join(', ')}`
    : network
      ? 'network open'
      : 'your home folder and local network hidden';
  return `${hasMounts ? 'bubblewrap' : 'Seatbelt (untested)'}, ${reach}`;
}
