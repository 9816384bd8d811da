import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { HOST_REMOTE } from '../../activities/hosts/away-activities.js';
import { Git } from '../../adapters/git/git.js';
import { identityFile, type Project } from '../../adapters/project/project.js';
import type { Repository } from '../../adapters/project/repository.js';
import { BUILT_IN_PROVIDERS } from '../../adapters/providers/index.js';
import { notInstalled, programOf } from '../../adapters/providers/installed.js';
import { createJson, readJson } from '../../adapters/system/files.js';
import { lizaHome } from '../../adapters/system/places.js';
import { configError } from '../../domain/engine/errors.js';
import type { ProjectAddress } from '../../domain/engine/names.js';
import { quoted } from '../../domain/wording.js';
import { type Endpoint, externalEndpoint } from '../server/endpoint.js';
import { keyFile } from '../signing/key.js';

export interface JoinOptions {
  project: string;
  name?: string;
  slots: number;
  providers: string[];
  lostAfterMs: number;
}

function refuse(message: string): never {
  throw configError(message);
}

async function assertCanWork({ top, gitDir }: Repository, terms: JoinOptions): Promise<void> {
  if (!/^[a-z0-9-]{1,64}$/.test(terms.project))
    refuse(`${quoted(terms.project)} is not a project's id. liza status at its home shows the id.`);
  if (existsSync(identityFile(gitDir)))
    refuse(`${top} is the home of a project. Join from a clone in which Liza has not run.`);
  if (!existsSync(keyFile()))
    refuse(
      `This host has no signing key. Copy keys/signing.key from the home's LIZA_HOME to ${keyFile()}.`,
    );
  for (const provider of BUILT_IN_PROVIDERS.filter(({ name }) => terms.providers.includes(name))) {
    if (!(await programOf(provider, top))) refuse(notInstalled(provider));
  }
  await new Git(top).run(['ls-remote', HOST_REMOTE, 'HEAD']);
}

/** The project as this clone takes part in it. No other command sees it, so none can act as its home. */
export async function joinProject(
  repository: Repository,
  terms: JoinOptions,
): Promise<{ project: Project; endpoint: Endpoint }> {
  const endpoint =
    externalEndpoint() ?? refuse("Set TEMPORAL_ADDRESS to the server of the project's home.");
  await assertCanWork(repository, terms);
  const { top: root, gitDir } = repository;
  const store = join(gitDir, 'liza-host');
  const file = join(store, 'host.json');
  const name = (terms.name ?? hostname()).toLowerCase().replace(/[^a-z0-9]+/g, '-');
  // Two machines may have one name, and must never share a task queue.
  const own = `${name.slice(0, 30).replace(/^-|-$/g, '') || 'host'}-${randomBytes(3).toString('hex')}`;
  await createJson(file, { id: terms.project, host: own });
  const { id, host } = (await readJson<ProjectAddress>(file)) as ProjectAddress;
  if (id !== terms.project) refuse(`${root} works for the project ${id}. Join from another clone.`);
  const home = join(lizaHome(), 'hosts', host);
  return { project: { id, host, root, gitDir, store, home }, endpoint };
}
