import { copyFile, mkdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { taskBranch } from '../../domain/names.js';
import { noteEvent, type BoardEvent } from '../board/events.js';
import { sha256 } from '../board/store.js';
import { lendGit, type LentGit } from '../git/loan/lend.js';
import { takeGitBack } from '../git/loan/take-back.js';
import { removePath } from '../git/paths.js';
import type { Project } from '../project/project.js';
import { hasStarted, jobFiles, jobResult, runJob } from '../runner/job.js';
import type { JobResult, JobSpec } from '../runner/job.js';
import { worktreeOf } from '../steps/claims.js';
import type { Site } from '../steps/once.js';
import { tailOf } from '../system/file-parts.js';
import { readText } from '../system/files.js';
import { linkInto } from '../system/links.js';
import { packagePath } from '../system/places.js';
import { cacheVariables } from './caches.js';
import { denialsIn } from './denials.js';
import { loopbackEntries } from './hosts.js';
import { hasMounts, sandboxCommand } from './isolation.js';
import { policyFor, privateFolders, type Policy } from './policy.js';
import type { ProviderNeeds } from './provider-needs.js';
import { rulesFor, type Rule } from './rules.js';
import { homeIn } from './user-places.js';

interface Enclosure {
  /** The program that makes the sandbox. */
  program: string;
  checkout: string;
  /** Beside the checkout and the mailbox. */
  writable?: string[];
  provider?: ProviderNeeds;
  /** HOME is a folder that goes with the job, and has a link to each thing in the real one. */
  hasOwnHome?: boolean;
}

export interface Launch {
  spec: JobSpec;
  env: Record<string, string>;
  /** Without one, the job runs with no sandbox. */
  enclosure?: Enclosure;
}

export interface EnclosedResult extends JobResult {
  /** Reads the job's output, so it is for after that has been scrubbed. */
  denials(): Promise<string[]>;
}

const TAIL_BYTES = 256 * 1024;

// The job's own servers are on the sandbox's loopback, which the proxy outside cannot reach.
const WITH_RELAY = `proxy=http://127.0.0.1:$(NODE_OPTIONS= "$1" "$2" "$3" $4 </dev/null 4>&- &)
export http_proxy=$proxy https_proxy=$proxy HTTP_PROXY=$proxy HTTPS_PROXY=$proxy
export no_proxy=localhost,127.0.0.1,::1 NO_PROXY=localhost,127.0.0.1,::1 NODE_USE_ENV_PROXY=1
unset all_proxy ALL_PROXY; shift 4; exec "$@"`;

const relayCommand = (folder: string, hosts: string[]): string[] => [
  ...['/bin/sh', '-fc', WITH_RELAY, 'liza-job', process.execPath],
  ...[packagePath('dist', 'bundles', 'relay.cjs'), folder, loopbackEntries(hosts).join(' ')],
];

async function gitRules({ project }: Site, checkout: string, lent?: LentGit): Promise<Rule[]> {
  const dotGit = join(checkout, '.git');
  if (!lent) return rulesFor('read', [dotGit]);
  const { gitDir, pointer, publicConfig: standIn } = lent;
  const rules = rulesFor('write', [gitDir]);
  if (standIn) rules.push({ path: join(project.gitDir, 'config'), access: 'read', standIn });
  if (hasMounts) return [...rules, { path: dotGit, access: 'read', standIn: pointer }];
  // Git outside then follows the pointer too, so the job must not change what that would run.
  await copyFile(pointer, dotGit);
  const fixed = ['config', 'config.worktree', 'commondir', 'hooks'].map((it) => join(gitDir, it));
  return [...rules, ...rulesFor('read', [dotGit, ...fixed])];
}

export const privateFolderOf = (job: string): string =>
  join(privateFolders(), sha256(job).slice(0, 12));
const refusalsOf = (job: string): string => join(job, 'refused-hosts');

async function enclose(
  site: Site,
  job: string,
  { spec, env }: Launch,
  { program, checkout, writable = [], provider, hasOwnHome }: Enclosure,
): Promise<Launch & { policy: Policy }> {
  const { project } = site;
  const { config } = site.settings;
  const written = config.sandboxRules;
  const [gateway, temp] = [join(privateFolderOf(job), 'net'), join(privateFolderOf(job), 'tmp')];
  const home = hasOwnHome ? join(privateFolderOf(job), 'home') : undefined;
  // The folder that the user has given claude for such files may be a protected one.
  const tempVariables =
    written?.temp === 'private'
      ? ['TMPDIR', 'CLAUDE_CODE_TMPDIR']
      : ['CLAUDE_CODE_TMPDIR'].filter((name) => provider && env[name]);
  const folders = [
    ...writable,
    ...(spec.mailbox ? [jobFiles(job).mailbox] : []),
    ...(tempVariables.length ? [temp] : []),
    ...(home ? [home] : []),
  ];
  let lent: LentGit | undefined;
  if (!(await hasStarted(job)) && !(await jobResult(job))) {
    const id = basename(checkout);
    const branch = checkout === worktreeOf(project, id) ? taskBranch(id) : undefined;
    lent = await lendGit(site.git, checkout, { job, branch });
    for (const folder of [...folders, ...(written?.network ? [gateway] : [])]) {
      await mkdir(folder, { recursive: true });
    }
    // A link leads to the real place, so the sandbox's rules for that still hold.
    if (home) await linkInto(home, homeIn(env));
  }
  const added = {
    ...cacheVariables(env, spec.cwd),
    ...(home && { HOME: home }),
    ...Object.fromEntries(tempVariables.map((name) => [name, temp])),
  };
  const own = [
    ...rulesFor('write', [checkout, ...folders]),
    ...rulesFor('read', [gateway]),
    ...(await gitRules(site, checkout, lent)),
  ];
  const policy = await policyFor({ project, config, env, own, provider });
  const { hosts = [], hiddenVariables } = policy;
  const sandbox = {
    command: [
      ...sandboxCommand(program, policy),
      ...(hosts.length ? relayCommand(gateway, hosts) : []),
    ],
    gateway: hosts.length ? { folder: gateway, hosts, refusals: refusalsOf(job) } : undefined,
  };
  const visible = Object.entries(env).filter(([name]) => !hiddenVariables.includes(name));
  return { spec: { ...spec, sandbox }, env: { ...Object.fromEntries(visible), ...added }, policy };
}

/** Runs or adopts a job as `runJob` does, in its sandbox, and then takes over what it committed. */
export async function runEnclosed(
  site: Site,
  job: string,
  launch: Launch,
): Promise<EnclosedResult> {
  const { enclosure } = launch;
  if (!enclosure) {
    const result = await runJob(job, launch.spec, launch.env, site.signal);
    return { ...result, denials: () => Promise.resolve([]) };
  }
  const { spec, env, policy } = await enclose(site, job, launch, enclosure);
  const result = await runJob(job, spec, env, site.signal);
  await takeGitBack(site.git, enclosure.checkout, job);
  await removePath(privateFolderOf(job));
  async function denials(): Promise<string[]> {
    const { stdout, stderr } = jobFiles(job);
    const output = `${await tailOf(stdout, TAIL_BYTES)}\n${await tailOf(stderr, TAIL_BYTES)}`;
    const refused = (await readText(refusalsOf(job)))?.split('\n').filter(Boolean) ?? [];
    return denialsIn(output, refused, policy, spec.cwd);
  }
  return { ...result, denials };
}

export async function noteDenials(
  project: Project,
  job: string,
  denials: string[],
  who: Pick<BoardEvent, 'task' | 'agent'> = {},
): Promise<void> {
  for (const detail of denials) {
    // Every run of a CLI meets the same ones, and a person is to read each once for a task.
    const key = `denied:${sha256(`${dirname(dirname(dirname(job)))} ${detail}`)}`;
    await noteEvent(project, { key, action: 'sandbox_denied', detail, ...who });
  }
}
