import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { assertProvidersExist, nameOf } from '../../../adapters/project/choose-agents.js';
import { CONFIG_FILE, readConfig } from '../../../adapters/project/user-config.js';
import type { Settings } from '../../../adapters/records/settings.js';
import { messageOf, notFoundError, usageError } from '../../../domain/engine/errors.js';
import { parseConfig } from '../../../domain/input/config/config.js';
import { withValues } from '../../../domain/input/config/edit.js';
import { renderConfig } from '../../../domain/input/config/template.js';
import type { Conversion } from '../../../domain/lisa/conversion.js';
import type { Config } from '../../../domain/settings.js';
import { settingsForRun } from '../../client/starting.js';
import type { Place } from '../../shared/base.js';
import { configText, onlyPacksIn } from './config-file.js';
import type { SetupFlags } from './flags.js';
import { LISA_FILE, readLisa } from './lisa.js';
import type { PipelineFlags } from './pipeline-flags.js';
import { type TrackerChoice, withTracker } from './tracker.js';

export interface ConfigRequest {
  flags: SetupFlags & Omit<PipelineFlags, 'json'>;
  /** The first writes and the next reviews, unless a flag says otherwise. */
  clis: string[];
  tracker?: TrackerChoice;
}

interface ConfigPlan {
  /** Absent if the file is to stay as it is. */
  text?: string;
  settings: Settings;
  lisa?: Conversion;
}

export const lacksTracker = async ({ project: { root } }: Place): Promise<boolean> =>
  !existsSync(join(root, LISA_FILE)) && !(await readConfig(root)).tracker;

/** The person wrote no file, so a fault names no line of one. */
function configOfFlags(text: string): Config {
  try {
    return parseConfig(text, 'flags');
  } catch (error) {
    throw usageError(messageOf(error).replace(/^flags(:\d+)*: /gm, ''));
  }
}

const namedFor = (role: 'doer' | 'reviewer', { flags, clis }: ConfigRequest): string | undefined =>
  flags[`default-${role}-cli`] ??
  flags['default-cli'] ??
  (role === 'doer' ? clis[0] : (clis[1] ?? clis[0]));

function freshText(settings: Settings, request: ConfigRequest): string {
  const { agents, baseBranch, checks, config, setup } = settings;
  const { flags } = request;
  const chosen = (role: 'doer' | 'reviewer'): string | undefined =>
    namedFor(role, request) ?? (agents && nameOf(agents[role]));
  const run = flags['post-worktree-cmd'];
  const text = renderConfig({
    // Tickets come whatever is checked out.
    baseBranch: (request.tracker ?? config.tracker) ? baseBranch : undefined,
    detected: { setup, checks },
    integrationBranch: flags.branch,
    doer: chosen('doer'),
    reviewer: chosen('reviewer'),
    setup: run?.trim() ? [{ run }] : undefined,
    autoResume: flags['auto-resume'],
    copyWorktreeEnvFiles: flags['copy-worktree-env-files'],
  });
  assertProvidersExist({ ...configOfFlags(text), providers: config.providers });
  return text;
}

/** What `liza init` makes of the config: flags count first, then lisa's file, then detection. */
export async function planConfig(place: Place, request: ConfigRequest): Promise<ConfigPlan> {
  const { project } = place;
  const { flags, tracker } = request;
  const written = await configText(project);
  // A config that liza pack add began is still to be filled in.
  const packs = await onlyPacksIn(project);
  const isNew = packs !== undefined || !existsSync(join(project.root, CONFIG_FILE));
  const lisa = (flags['from-lisa'] ?? isNew) ? await readLisa(project.root, written) : undefined;
  if (flags['from-lisa'] && !lisa)
    throw notFoundError(`There is no ${LISA_FILE} here. Leave out --from-lisa.`);
  const overruled = [
    namedFor('doer', request) && 'agents.doer',
    flags['post-worktree-cmd']?.trim() && 'post_worktree_cmd',
  ];
  const changes = lisa?.changes.filter(([key]) => !isNew || !overruled.includes(key)) ?? [];
  const withLisa = (text: string): string => withValues(text, changes);

  const config = parseConfig(withLisa(written), CONFIG_FILE);
  if (flags.branch !== undefined) {
    const asked = configOfFlags(JSON.stringify({ integration_branch: flags.branch }));
    config.integrationBranch = asked.integrationBranch;
  }
  const settings = await settingsForRun(place, false, config);
  // Made in any case, since that vets the flags.
  const fresh = freshText(settings, request) + (packs ? `\n${packs}` : '');
  let text = withLisa(isNew ? fresh : written);
  if (tracker) text = await withTracker(text, tracker, project.root);
  return { text: isNew || text !== written ? text : undefined, settings, lisa };
}
