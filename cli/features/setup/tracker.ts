import { resolveForge } from '../../../adapters/forges/remote.js';
import { Git } from '../../../adapters/git/git.js';
import { messageOf, usageError } from '../../../domain/engine/errors.js';
import { parseConfig } from '../../../domain/input/config/config.js';
import { type ConfigChange, withValues } from '../../../domain/input/config/edit.js';
import { trackerKind } from '../../../domain/input/config/tickets.js';
import { compact } from '../../../domain/input/fields.js';
import type { Config } from '../../../domain/settings.js';
import {
  FORGES,
  type ForgeSettings,
  TRACKERS,
  type TrackerSettings,
} from '../../../domain/tickets/settings.js';
import { askOne, askText } from '../../output/questions.js';
import type { PipelineFlags } from './pipeline-flags.js';

type Kind = TrackerSettings['kind'];
type Field = 'scope' | 'project' | 'url';
export type TrackerChoice = Pick<TrackerSettings, 'kind' | Field> & { label?: string };

const REPOSITORY = 'the repository, as owner/name';

/** What each cannot do without, and the variable that may say it instead. */
const NEEDS: Record<Kind, [field: Field, what: string, variable?: string][]> = {
  github: [['scope', REPOSITORY]],
  gitlab: [['scope', "the project's path"]],
  gitea: [
    ['scope', REPOSITORY],
    ['url', "the server's address", 'GITEA_BASE_URL'],
  ],
  linear: [['scope', "the team's name or key"]],
  jira: [
    ['scope', "the project's key"],
    ['url', "the site's address", 'JIRA_BASE_URL'],
  ],
  trello: [['scope', "the board's name"]],
  plane: [
    ['scope', "the workspace's slug", 'PLANE_WORKSPACE'],
    ['project', 'the project'],
  ],
  shortcut: [],
};

const VARIABLES: Record<Kind | ForgeSettings['kind'], string> = {
  github: 'GITHUB_TOKEN (or log in with gh)',
  gitlab: 'GITLAB_TOKEN',
  gitea: 'GITEA_TOKEN',
  linear: 'LINEAR_API_KEY',
  jira: 'JIRA_EMAIL and JIRA_API_TOKEN',
  trello: 'TRELLO_API_KEY and TRELLO_TOKEN',
  plane: 'PLANE_API_TOKEN',
  shortcut: 'SHORTCUT_API_TOKEN',
  bitbucket: "BITBUCKET_TOKEN (with an account's token, BITBUCKET_USERNAME too)",
};

/** These mean nothing to a tracker of another kind. */
const OWN_KEYS = ['url', 'scope', 'project', 'pick_from', 'in_progress', 'review', 'done'];

export function trackerOfFlags(flags: Omit<PipelineFlags, 'json'>): TrackerChoice | undefined {
  const { tracker, scope, project, url, label } = flags;
  if (tracker === undefined) return undefined;
  const { data: kind, error } = trackerKind.safeParse(tracker);
  if (!kind) throw usageError(`--tracker ${error?.issues[0]?.message}`);
  return compact({ kind, scope, project, url, label });
}

function withChoice(text: string, choice: TrackerChoice, dropped: string[] = []): string {
  const changes: ConfigChange[] = [
    ...dropped.map((key): ConfigChange => [key, undefined]),
    ...Object.entries(choice),
  ];
  try {
    return withValues(
      text,
      changes.map(([key, value]) => [`tracker.${key}`, value]),
    );
  } catch (error) {
    throw usageError(messageOf(error));
  }
}

/** With the repository and server of the git remote, if that is the tracker's. */
async function completed(
  choice: TrackerChoice,
  config: Config,
  root: string,
): Promise<TrackerChoice> {
  const forge = await resolveForge(new Git(root), config).catch(() => undefined);
  if (forge?.kind !== choice.kind) return choice;
  const { scope = forge.repo, url = forge.url } = config.tracker ?? {};
  return compact({ ...choice, scope, url });
}

const lacking = (choice: TrackerChoice): (typeof NEEDS)[Kind] =>
  NEEDS[choice.kind].filter(([field, , variable = '']) => !choice[field] && !process.env[variable]);

export async function askTracker(root: string): Promise<TrackerChoice | undefined> {
  const kinds = TRACKERS.map((name) => [name, name === 'gitea' ? 'or Forgejo' : '']);
  const choices = Object.fromEntries([['none', 'You give it tasks yourself'], ...kinds]) as Record<
    Kind | 'none',
    string
  >;
  const kind = await askOne('Should Liza take tickets from a tracker?', choices);
  if (kind === 'none') return undefined;
  const choice = await completed({ kind }, parseConfig(withChoice('', { kind }), 'config'), root);
  for (const [field, what] of lacking(choice)) choice[field] = await askText(`Type ${what}.`);
  return choice;
}

/** The config's text with this tracker. What the choice leaves out stays as it was. */
export async function withTracker(
  text: string,
  choice: TrackerChoice,
  root: string,
): Promise<string> {
  const isOther = parseConfig(text, 'config').tracker?.kind !== choice.kind;
  const chosen = withChoice(text, choice, isOther ? OWN_KEYS : []);
  const config = parseConfig(chosen, 'config');
  const whole = await completed(choice, config, root);
  const missing = lacking({ ...config.tracker, ...whole });
  const isForge = FORGES.some((kind) => kind === choice.kind);
  // With several repositories, such a tracker is the first one's.
  const isImplied = config.repos?.length && isForge;
  if (!missing.length || isImplied) return withChoice(chosen, whole);
  const flags = missing.map(([field, what]) => `--${field} with ${what}`).join(', and ');
  const remote = isForge ? ' Or add the git remote origin, from which Liza reads that.' : '';
  throw usageError(`--tracker ${choice.kind} needs ${flags}.${remote}`);
}

/** What is left for the person to do. */
export async function trackerLines(config: Config, root: string): Promise<string[]> {
  if (!config.tracker) return [];
  const { kind, scope, labels } = config.tracker;
  const forge = await resolveForge(new Git(root), config).catch(messageOf);
  const isLost = typeof forge === 'string';
  const kinds = new Set([kind, (isLost ? config.forge?.kind : forge.kind) ?? kind]);
  return [
    `Tickets: those labelled ${labels.join(' and ')}, from ${kind}${scope ? ` ${scope}` : ''}`,
    ...(isLost && !config.repos?.length ? [forge] : []),
    `It needs in your environment: ${[...kinds].map((one) => VARIABLES[one]).join('; ')}`,
  ];
}
