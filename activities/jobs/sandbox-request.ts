import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { hasStarted, jobFiles, jobResult, type JobSpec } from '../../adapters/jobs/job.js';
import { createPrivateGitDir, type PrivateGitDir } from '../../adapters/private-git-dir/create.js';
import { homeRules } from '../../adapters/project/checkout-home.js';
import { neighboursOf } from '../../adapters/project/surroundings.js';
import type { Site } from '../../adapters/runs/step.js';
import { cacheVariables } from '../../adapters/sandbox/caches.js';
import { portsFor } from '../../adapters/sandbox/hosts.js';
import { sandboxCommand } from '../../adapters/sandbox/isolation.js';
import { type Network, networkFor } from '../../adapters/sandbox/network.js';
import { type Policy, privateFolders } from '../../adapters/sandbox/policy.js';
import {
  isVisible,
  realPlace,
  type Rule,
  rulesFor,
  type Symlink,
} from '../../adapters/sandbox/rules.js';
import { leadingToStandIns, prepareStandIns } from '../../adapters/sandbox/stand-ins.js';
import { settingsRules, unusedLogins } from '../../adapters/sandbox/tool-settings.js';
import { hasMounts, tempFolders } from '../../adapters/sandbox/user-places.js';
import { sha256 } from '../../adapters/store/texts.js';
import { worktreeOf } from '../../adapters/store/work-folder.js';
import { listFolder } from '../../adapters/system/files.js';
import { packagePath } from '../../adapters/system/places.js';
import { taskBranch } from '../../domain/engine/names.js';
import { learnedNeeds, type TrialAccess } from './base-needs.js';
import { recordLinks } from './guarded-links.js';
import { commandsOf, policyFor } from './job-policy.js';
import type { ProviderNeeds } from './provider-needs.js';

// Turns a job into the same job in its sandbox.

export interface SandboxRequest {
  /** The program that makes the sandbox. */
  program: string;
  checkout: string;
  /** Beside the checkout and the mailbox. */
  writable?: string[];
  readable?: string[];
  hidden?: string[];
  /** Its git directory holds the commit that is checked out, and no other. */
  isBlind?: boolean;
  provider?: ProviderNeeds;
  isSetUp?: boolean;
  offer?: TrialAccess;
}

export interface JobRequest {
  spec: JobSpec;
  env: Record<string, string>;
  /** Without one, the job runs with no sandbox. */
  sandboxRequest?: SandboxRequest;
}

export const privateFolderOf = (job: string): string =>
  join(privateFolders(), sha256(job).slice(0, 12));
export const refusalsOf = (job: string): string => join(job, 'refused-hosts');
export const discoveriesOf = (job: string): string => join(job, 'reached-hosts');

const START_RELAY = `port=$(NODE_OPTIONS= NODE_EXTRA_CA_CERTS= "$1" "$2" "$3" $4 </dev/null 4>&- &); shift 4
[ "$port" ] || { echo 'liza-relay: it did not start' >&2; exit 1; }`;
// The job's own servers are on the sandbox's loopback, which the proxy outside cannot reach.
const NAME_PROXY = `proxy=http://127.0.0.1:$port
export http_proxy=$proxy https_proxy=$proxy HTTP_PROXY=$proxy HTTPS_PROXY=$proxy
export no_proxy=localhost,127.0.0.1,::1 NO_PROXY=localhost,127.0.0.1,::1`;
// Node 22 then warns in every process, which fails a test that wants no output. Node 18 would refuse
// the option that hides the warning, so it goes only to a Node that has given it.
const PROXY_FOR_NODE = `export NODE_USE_ENV_PROXY=1
case $(NODE_OPTIONS= node -e 0 2>&1 </dev/null) in *UNDICI-EHPA*)
  export NODE_OPTIONS="$NODE_OPTIONS --disable-warning=UNDICI-EHPA"
esac`;

function relayCommand(folder: string, network: Network): string[] {
  const { hosts, offered = [], resolvesNames, namesProxy, needsProxy } = network;
  const ports = new Set(portsFor([...hosts, ...offered], 'localhost'));
  const script = [
    START_RELAY,
    namesProxy ? NAME_PROXY : '',
    needsProxy ? PROXY_FOR_NODE : '',
    'unset all_proxy ALL_PROXY; exec "$@"',
  ];
  return [
    ...['/bin/sh', '-fc', script.join('\n'), 'liza-job', process.execPath],
    ...[packagePath('dist', 'bundles', 'relay.cjs'), folder],
    [resolvesNames ? 'names' : 'proxy', ...ports].join(' '),
  ];
}

async function gitRules(
  { project }: Site,
  checkout: string,
  privateDir?: PrivateGitDir,
): Promise<Rule[]> {
  const dotGit = join(checkout, '.git');
  if (!privateDir) return rulesFor('read', [dotGit]);
  const { gitDir, pointer, publicConfig: standIn } = privateDir;
  const rules = rulesFor('write', [gitDir]);
  if (standIn) rules.push({ path: join(project.gitDir, 'config'), access: 'read', standIn });
  if (hasMounts) return [...rules, { path: dotGit, access: 'read', standIn: pointer }];
  // Git outside then follows the pointer too, so the job must not change what that would run.
  await copyFile(pointer, dotGit);
  const fixed = ['config', 'config.worktree', 'commondir', 'hooks'].map((it) => join(gitDir, it));
  return [...rules, ...rulesFor('read', [dotGit, ...fixed])];
}

/** Those at the top of the other repositories that a job may read. */
async function envFilesIn(folders: string[]): Promise<string[]> {
  const files: string[] = [];
  for (const folder of folders.filter((it) => it.startsWith('/'))) {
    const names = await listFolder(folder).catch(() => []);
    files.push(...names.filter((it) => /^\.env|\.env$/.test(it)).map((it) => join(folder, it)));
  }
  return files;
}

/** The names of the base's files, and the project's commands. */
async function signsOfTools({ git, settings }: Site): Promise<string> {
  const base = await git.attempt([
    'ls-tree',
    '-r',
    '--name-only',
    `refs/heads/${settings.baseBranch}`,
  ]);
  return [base.stdout, commandsOf(settings)].join('\n');
}

/** For a job that has started, only the policy is of use. */
export async function inSandbox(
  site: Site,
  job: string,
  { spec, env }: JobRequest,
  sandboxRequest: SandboxRequest,
): Promise<JobRequest & { policy: Policy }> {
  const { project, settings } = site;
  const {
    program,
    checkout,
    writable = [],
    readable = [],
    provider,
    isSetUp,
    offer,
  } = sandboxRequest;
  const { hasOverlays = false, hasLowPorts = false } = settings.isolation ?? {};
  const own = (name: string): string => join(privateFolderOf(job), name);
  const isNew = !(await hasStarted(job)) && !(await jobResult(job));

  const user = isSetUp ? 'set-up' : provider ? 'agent' : 'check';
  const home = await homeRules({ project, checkout, env, hasOverlays, user });
  const known = await learnedNeeds(project);
  const learned = {
    hosts: known.hosts,
    paths: [...known.paths, ...(offer?.paths ?? [])],
    variables: [...known.variables, ...(offer?.variables ?? [])],
  };
  const network = await networkFor({
    ...{ written: settings.config.sandboxRules, env, provider, hasLowPorts },
    learned: learned.hosts,
    base: home.state.isBase ? { ports: offer?.ports } : undefined,
  });
  const relayed = network?.hosts.length ? network : undefined;
  const folders = [...writable, ...(spec.mailbox ? [jobFiles(job).mailbox] : [])];

  let privateDir: PrivateGitDir | undefined;
  if (isNew) {
    const id = basename(checkout);
    const branch = checkout === worktreeOf(project, id) ? taskBranch(id) : undefined;
    privateDir = await createPrivateGitDir(site.git, checkout, {
      job,
      branch,
      isBlind: sandboxRequest.isBlind,
    });
    for (const folder of [...folders, own('net')]) await mkdir(folder, { recursive: true });
    await recordLinks(job, provider?.rules ?? []);
    await writeFile(own('resolv.conf'), 'nameserver 127.0.0.53\n');
  }
  const temp = [...new Set(tempFolders())];
  const resolver: Rule = { path: '/etc/resolv.conf', access: 'read', standIn: own('resolv.conf') };
  // What set-up made may hold the path of the checkout that it ran in, as a virtual environment does.
  const { origin = checkout } = home.state.layer ?? {};
  const elsewhere = hasMounts && origin !== checkout ? origin : undefined;
  const neighbours = await neighboursOf(checkout);
  const view = await policyFor({
    ...{ project, settings, env, checkout, provider, learned },
    scratch: [
      ...temp.map((path, at): Rule => ({
        path,
        access: 'scratch',
        standIn: own(`tmp${at || ''}`),
      })),
      ...home.home,
    ],
    tools: [
      ...settingsRules(env, own('settings'), isSetUp),
      ...rulesFor('hidden', await unusedLogins(env, () => signsOfTools(site))),
      ...home.caches,
    ],
    own: [
      ...rulesFor('read', [...readable, site.folder, own('net')]),
      ...rulesFor(
        'hidden',
        await envFilesIn([...readable, ...neighbours.map(({ target }) => target)]),
      ),
      ...rulesFor('hidden', sandboxRequest.hidden ?? []),
      ...(relayed?.resolvesNames ? [resolver] : []),
      ...rulesFor('write', folders),
      ...rulesFor('hidden', elsewhere ? [dirname(elsewhere)] : []),
      home.checkout,
      ...(await gitRules(site, checkout, privateDir)),
    ],
  });
  const policy = { ...view, network };
  if (elsewhere) policy.links.push({ path: realPlace(elsewhere), target: basename(checkout) });
  const leadsSomewhere = ({ path, target }: Symlink): boolean =>
    isVisible(policy.rules, realPlace(target)) && !isVisible(policy.rules, dirname(path));
  policy.links.push(...neighbours.filter(leadsSomewhere));
  if (isNew) prepareStandIns(policy);

  const command = (rules = policy.rules): string[] => [
    ...sandboxCommand(program, { ...policy, rules }),
    ...(relayed ? relayCommand(own('net'), relayed) : []),
  ];
  const records = { refusals: refusalsOf(job), discoveries: discoveriesOf(job) };
  const gateway = relayed && { ...relayed, ...records, folder: own('net') };
  // What runs after the job gets folders in memory, in which the job cannot have left links.
  const inMemory = policy.rules.map((rule) =>
    hasMounts && rule.access === 'scratch' && !rule.layers ? { ...rule, standIn: undefined } : rule,
  );
  const after = spec.after && { ...spec.after, sandbox: command(inMemory) };

  const visible = Object.entries(env).filter(([name]) => !policy.hiddenVariables.includes(name));
  const whole = {
    ...Object.fromEntries(visible),
    ...cacheVariables(env, spec.cwd),
    // The folder that the user has given claude for such files may be a hidden one.
    ...(provider && (env.CLAUDE_CODE_TMPDIR || !hasMounts) && { CLAUDE_CODE_TMPDIR: '/tmp' }),
    ...((env.TMPDIR || !hasMounts) && { TMPDIR: '/tmp' }),
  };
  return {
    spec: { ...spec, after, sandbox: { command: command(), gateway } },
    env: hasMounts ? whole : leadingToStandIns(whole, policy.rules),
    policy,
  };
}
