import { basename, dirname, join } from 'node:path';
import { linkedGitDirs, recordedFolder } from '../../adapters/git/layout.js';
import type { Project } from '../../adapters/project/project.js';
import { providersEnvFiles } from '../../adapters/providers/env-file.js';
import type { Settings } from '../../adapters/records/settings.js';
import {
  credentialPaths,
  credentialVariables,
  pathNamedBy,
  secretVariables,
} from '../../adapters/sandbox/credentials.js';
import {
  keysFolder,
  type Policy,
  privateFolders,
  socketsFolder,
} from '../../adapters/sandbox/policy.js';
import {
  besideScript,
  placesInCommand,
  placesOfProgram,
  programsNamedIn,
  programsOfCommand,
} from '../../adapters/sandbox/programs.js';
import { realPlace, type Rule, rulesFor, settle } from '../../adapters/sandbox/rules.js';
import { packageSettings } from '../../adapters/sandbox/tool-settings.js';
import { systemRules, toolchainRules } from '../../adapters/sandbox/toolchains.js';
import {
  ensureExists,
  type Environment,
  expandPath,
  homeIn,
  widePlaces,
  wideTest,
} from '../../adapters/sandbox/user-places.js';
import { workFolderOf } from '../../adapters/store/work-folder.js';
import { settingsText } from '../../adapters/system/files.js';
import { isInside, lizaHome } from '../../adapters/system/places.js';
import type { SandboxRules } from '../../domain/settings.js';
import type { Needs } from './base-needs.js';
import type { ProviderNeeds } from './provider-needs.js';

export const expanded = ({ root }: Project, paths: string[] = []): string[] =>
  paths.flatMap((path) => expandPath(path, process.env, root) ?? []);

/** Whether the config lets jobs write somewhere in the user's checkout or git directory. */
export const opensRepository = (project: Project, written?: SandboxRules): boolean =>
  expanded(project, written?.allow?.paths).some(
    (path) => isInside(path, project.root) || isInside(path, project.gitDir),
  );

/** The user's checkouts and Liza's state. They are read-only inside a folder that the config allows. */
async function projectRules(project: Project, allowed: string[]): Promise<Rule[]> {
  const { root, gitDir, home } = project;
  const work = [join(root, '.worktrees'), ...[workFolderOf(project) ?? []].flat()];
  const recorded = await Promise.all((await linkedGitDirs(gitDir)).map(recordedFolder));
  // Liza's own come and go, and lie in folders that have a rule already.
  const covered = [gitDir, ...work, realPlace(lizaHome()), realPlace(home)];
  const worktrees = recorded.filter((it) => it && !covered.some((folder) => isInside(it, folder)));
  const mainCheckout = basename(gitDir) === '.git' ? dirname(gitDir) : undefined;
  const own = [join(root, '.liza'), ...work, lizaHome(), home];
  const isAllowed = (path: string): boolean =>
    allowed.some((folder) => isInside(realPlace(path), realPlace(folder)));
  return rulesFor('hidden', [root, mainCheckout, ...worktrees, ...own]).map(({ path }) => ({
    path,
    access: isAllowed(path) ? 'read' : 'hidden',
  }));
}

/** All the user's own commands. An agent may run any of them to try its work. */
export const commandsOf = ({ config, setup, checks }: Settings): string =>
  [
    ...[...setup, ...checks].map(({ run }) => run),
    ...Object.values(config.hooks),
    ...(config.services ?? []).flatMap(({ run, ready, stop, env = {} }) => [
      ...[run, ready, stop],
      ...Object.entries(env).flat(),
    ]),
  ].join('\n');

interface Request {
  project: Project;
  settings: Settings;
  env: Environment;
  checkout: string;
  /** What stands in for HOME and the temp folders. Every other rule overrides these. */
  scratch: Rule[];
  /** The user's settings for their tools, and the package caches. */
  tools: Rule[];
  /** The job's own places, which no other rule overrides. */
  own: Rule[];
  provider?: ProviderNeeds;
  learned: Needs;
}

/** The variables to hide, and the places that those which are allowed name. */
function variablesOf(
  request: Request,
  env: Environment,
  sockets: string[],
): { hidden: string[]; revealed: (string | undefined)[] } {
  const { settings, provider, learned } = request;
  const passed = [
    ...(settings.config.sandboxRules?.allow?.variables ?? []),
    ...(provider?.variables ?? []),
  ];
  const isAllowed = (name: string): boolean =>
    passed.includes(name) || sockets.includes(pathNamedBy(env[name]) ?? '');
  const credentials = credentialVariables(env, provider?.logins ?? []);
  const naming = [commandsOf(settings), ...packageSettings(env).map(settingsText)].join('\n');
  const needed = [...naming.split(/\W+/), ...learned.variables, ...(provider?.keys ?? [])];
  const secrets = secretVariables(env).filter((name) => !needed.includes(name));
  return {
    hidden: [...new Set([...credentials, ...secrets])].filter(
      (name) => name in request.env && !isAllowed(name),
    ),
    revealed: [
      ...credentials.filter(isAllowed).map((name) => pathNamedBy(env[name])),
      isAllowed('SSH_AUTH_SOCK') ? join(homeIn(env), '.ssh/known_hosts') : undefined,
    ],
  };
}

export async function policyFor(request: Request): Promise<Policy> {
  const { project, settings, checkout, scratch, tools, own, provider, learned } = request;
  const { config } = settings;
  const { allow, hidden = [] } = config.sandboxRules ?? {};
  // Some of the worker's variables reach no job, and the files that they name must not either.
  const env = { ...process.env, ...request.env };
  const [sockets, readable, writable] = [allow?.sockets, allow?.read, allow?.paths].map((paths) =>
    expanded(project, paths),
  ) as [string[], string[], string[]];
  [...writable, keysFolder(), privateFolders(), socketsFolder()].forEach(ensureExists);
  const wide = widePlaces(env, project.root, lizaHome());
  const isWide = wideTest(env, project.root, lizaHome());
  const variables = variablesOf(request, env, sockets);
  const credentials = credentialPaths(env, provider?.logins ?? []);
  const programs = [
    ...programsNamedIn(commandsOf(settings), env),
    // Those of every provider, so that a doer cannot rewrite its reviewer in a folder that it may write.
    ...Object.values(config.providers).flatMap(({ command }) => programsOfCommand(command, env)),
    ...(provider?.programs ?? []),
  ].flatMap((program) => placesOfProgram(program, isWide));
  const command = provider?.command ?? [];
  const isWritable = (path: string): boolean => writable.some((folder) => isInside(path, folder));

  const general = [
    ...programsOfCommand(command, env).flatMap((script) => besideScript(script, wide)),
    ...systemRules(),
    ...scratch,
    ...(await projectRules(project, [...readable, ...writable])),
    ...rulesFor('read', [project.gitDir, ...credentials.shown, ...programs]),
    ...rulesFor(
      'read',
      [...learned.paths, ...placesInCommand(command, env)].filter(
        (path) => !isWritable(path) && !isWide(path),
      ),
    ),
    ...toolchainRules(request.env, isWide),
    // A variable such as XDG_RUNTIME_DIR may name a folder that everything else is in.
    ...rulesFor(
      'hidden',
      credentials.hidden.filter((path) => !isWide(path)),
    ),
    ...tools,
    ...(provider?.rules ?? []),
    ...rulesFor('hidden', expanded(project, providersEnvFiles(config))),
    ...rulesFor('read', [...sockets, ...variables.revealed, ...readable]),
    ...rulesFor('write', writable),
    ...rulesFor('hidden', [
      keysFolder(),
      privateFolders(),
      socketsFolder(),
      project.store,
      ...hidden,
    ]),
  ];
  // A search path or a command may name a part of the checkout, which is the job's all the same.
  const view = settle([...general.filter(({ path }) => !isInside(path, checkout)), ...own]);
  return { ...view, hiddenVariables: variables.hidden };
}
