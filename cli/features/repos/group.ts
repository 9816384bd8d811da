import { existsSync, realpathSync } from 'node:fs';
import { basename, relative } from 'node:path';
import { heirsOf } from '../../../adapters/project/heirs.js';
import { folderOf } from '../../../adapters/project/membership.js';
import { peekProject } from '../../../adapters/project/project.js';
import { findRepository } from '../../../adapters/project/repository.js';
import { CONFIG_FILE, readConfig } from '../../../adapters/project/user-config.js';
import { Ledger } from '../../../adapters/store/ledger.js';
import { configError, LizaError } from '../../../domain/engine/errors.js';
import type { RepositoryRoute } from '../../../domain/tickets/settings.js';
import type { Place } from '../../shared/base.js';

/** One of several repositories. Each is a project of its own. */
export interface Member extends Place {
  name: string;
  /** As `-C` takes it, from where the command was typed. */
  path: string;
  /** Whether the config's `repos` has it, so that it takes tickets. */
  isListed: boolean;
}

export interface Group {
  /** The folder whose config lists them. It need not be a repository. */
  top: string;
  members: Member[];
  /** What is wrong with the list. Only a command that starts work must give up for that. */
  faults: LizaError[];
}

type Caller = Pick<Place, 'say' | 'changedBy'>;

async function placeAt(folder: string, caller: Caller): Promise<Place> {
  const repository = await findRepository(folder);
  const project = await peekProject(repository);
  return { ...caller, repository, project, ledger: new Ledger(project) };
}

const memberOf = (place: Place, name: string, isListed: boolean): Member => ({
  ...{ ...place, name, isListed },
  path: relative(process.cwd(), place.project.root) || '.',
  say: (line) => place.say(`[${name}] ${line}`),
});

async function listedAt(top: string, route: RepositoryRoute, caller: Caller): Promise<Member> {
  const folder = folderOf(top, route);
  const fault = (problem: string, fix: string): LizaError =>
    configError(`repos in ${CONFIG_FILE} puts ${route.name} at ${folder}, ${problem}. ${fix}`);
  if (!existsSync(folder)) throw fault('which does not exist', 'Clone it there, or mend its path.');
  const place = await placeAt(folder, caller).catch((error: unknown) => {
    if (error instanceof LizaError && error.code !== 'project_root') throw error;
    throw fault('which is no checkout of a git repository', 'Clone it there, or mend its path.');
  });
  const { root } = place.project;
  if (root === folder) return memberOf(place, route.name, true);
  throw fault(`which is a part of the repository ${root}`, "Give a repository's own top folder.");
}

/** Undefined for a repository that stands alone. It writes nothing and starts nothing. */
export async function groupAt(folder: string, caller: Caller): Promise<Group | undefined> {
  const home = await placeAt(folder, caller).catch((error: unknown) => {
    if (!(error instanceof LizaError && error.code === 'project_root')) throw error;
  });
  if (!home && !existsSync(folder)) return undefined;
  const top = home?.project.root ?? realpathSync(folder);
  const group: Group = { top, members: [], faults: [] };
  const note = (error: unknown): undefined => {
    if (!(error instanceof LizaError)) throw error;
    group.faults.push(error);
  };
  const add = (member: Member | undefined): void => {
    const isKnown = group.members.some(({ project }) => project.root === member?.project.root);
    if (member && !isKnown) group.members.push(member);
  };

  const { repos = [] } = (await readConfig(top).catch(note)) ?? {};
  for (const route of repos) {
    const member = await listedAt(top, route, caller).catch(note);
    const twin = group.members.find(({ project }) => project.root === member?.project.root);
    const both = `repos in ${CONFIG_FILE} has one repository as ${twin?.name} and as ${route.name}.`;
    if (twin) note(configError(`${both} List it once.`));
    add(member);
  }
  // A slip in the config must not put a running agent out of the reach of liza stop.
  for (const { name, root } of await heirsOf(top)) {
    const place = await placeAt(root, caller).catch(() => undefined);
    const record = place?.ledger.record();
    if (place && (group.faults.length || record?.mode === 'running' || record?.tasks.length))
      add(memberOf(place, name, false));
  }
  if (!repos.length && !group.members.length) {
    if (!home && existsSync(`${top}/${CONFIG_FILE}`) && group.faults[0]) throw group.faults[0];
    return undefined;
  }
  if (home?.ledger.record()) add(memberOf(home, basename(top), false));
  return group;
}
