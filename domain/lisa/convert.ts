import { YamlDocument } from '../yaml/document.js';
import { isMapping } from '../yaml/values.js';
import type { Config } from '../settings.js';
import { Converter, type Conversion } from './conversion.js';
import { convertAgent, convertChecks, convertHooks, convertLimits } from './work.js';
import { inUnit, leaveIfOff, NO, ZERO } from './work.js';

const FINISHED = /^(done|completed?|closed|finished|resolved|merged|shipped|released|deployed)$/;
const REACTIONS = [
  'ci_failed',
  'changes_requested',
  'approved',
  'agent_stuck',
  'validation_failed',
];

/** Each key of `source_config`, and the names that it had earlier. */
const SOURCE_KEYS = {
  scope: ['team', 'board'],
  project: [],
  label: [],
  remove_label: [],
  pick_from: ['list', 'initial_status'],
  in_progress: ['active_status'],
  done: ['done_status'],
};

function whyUnused(name: string, kind: string): string | undefined {
  const hasNoStates = ['github', 'gitlab', 'gitea'].includes(kind);
  if (name === 'done' && hasNoStates) return 'The issue is closed when its pull request is merged.';
  const isUnused =
    (name === 'pick_from' && hasNoStates) ||
    (name === 'scope' && kind === 'shortcut') ||
    (name === 'project' && !['linear', 'plane'].includes(kind));
  return isUnused ? `It has no meaning for ${kind}.` : undefined;
}

function convertSource(lisa: Converter, kind: string): void {
  for (const [name, older] of Object.entries(SOURCE_KEYS)) {
    const keys = [name, ...older].map((one) => `source_config.${one}`);
    const key = keys.find(lisa.peek) ?? `source_config.${name}`;
    const unused = whyUnused(name, kind);
    if (unused) lisa.leave(key, unused);
    // lisa moves a ticket there when its pull request opens. A finished one would end its task.
    const to = name === 'done' && !FINISHED.test(lisa.word(key) ?? '') ? 'review' : name;
    if (lisa.carry(key, `tracker.${to}`) && name === 'done') {
      const review =
        'It is now tracker.review. If that state closes a ticket, make it tracker.done.';
      lisa.note(key, to === 'done' ? 'A ticket gets there on the merge, not before.' : review);
    }
    for (const other of keys) lisa.leave(other, `${key} counts instead.`);
  }
}

function convertTracker(lisa: Converter): void {
  lisa.carry('source', 'tracker.kind');
  const kind = lisa.config.tracker?.kind;
  lisa.holds('loop.cooldown', ZERO);
  if (!kind) {
    for (const key of [
      'source_config',
      'validation',
      'progress_comments',
      'reconciliation',
      'loop.cooldown',
    ])
      lisa.leave(key, 'It needs a source that Liza knows.');
    return;
  }
  convertSource(lisa, kind);
  lisa.carry('loop.cooldown', 'tracker.cooldown', inUnit('s'));
  lisa.carry('validation.require_acceptance_criteria', 'tracker.require_criteria');
  lisa.carry('progress_comments.enabled', 'tracker.progress_comments');
  if (NO.test(lisa.word('reconciliation.enabled') ?? ''))
    lisa.leave('reconciliation', 'Liza always stops the task of a ticket that is closed.');
  leaveIfOff(lisa, 'reconciliation');
  lisa.carry('reconciliation.check_interval', 'tracker.poll_interval', inUnit('s'));
}

function convertPulls(lisa: Converter): void {
  const isGitHub = /^(cli|token)$/.test(lisa.word('platform') ?? '');
  lisa.carry('platform', 'forge.kind', (platform) => (isGitHub ? 'github' : platform));
  for (const key of ['pr.reviewers', 'pr.assignees', 'pr.auto_merge']) lisa.carry(key, key);
  const monitors = { ci_monitor: 'ci_failed', review_monitor: 'changes_requested' };
  for (const [monitor, reaction] of Object.entries(monitors)) {
    if (NO.test(lisa.word(`${monitor}.enabled`) ?? ''))
      lisa.carry(`${monitor}.enabled`, `reactions.${reaction}.action`, () => 'skip');
    leaveIfOff(lisa, monitor);
    lisa.carry(`${monitor}.max_retries`, `reactions.${reaction}.max_retries`);
    lisa.fixed(
      `${monitor}.block_on_failure`,
      NO,
      'The pull request stays open, and you are called.',
    );
  }
  if (lisa.carry('ci_monitor.poll_interval', 'pr.poll_interval', inUnit('s')))
    lisa.leave(
      'review_monitor.poll_interval',
      "There is one pr.poll_interval. It has ci_monitor's.",
    );
  lisa.carry('review_monitor.poll_interval', 'pr.poll_interval', inUnit('s'));
  lisa.carry('ci_monitor.poll_timeout', 'pr.checks_timeout', inUnit('s'));
  lisa.leave('review_monitor.poll_timeout', 'Liza follows a pull request until it ends.');
  // Last, because these override the monitors.
  for (const name of REACTIONS)
    for (const field of ['action', 'max_retries', 'escalate_after'])
      lisa.carry(`reactions.${name}.${field}`, `reactions.${name}.${field}`);
}

function convertRepositories(lisa: Converter): void {
  lisa.carry('base_branch', 'base_branch');
  // lisa writes an empty value for a key that does not apply.
  const filled = (repo: unknown): unknown =>
    isMapping(repo) ? Object.fromEntries(Object.entries(repo).filter(([, value]) => value)) : repo;
  if (lisa.carry('repos', 'repos', (repos) => [repos].flat().map(filled)))
    lisa.note(
      'repos',
      "Checks, set-up and hooks are not inherited. Copy them to each repository's config.",
    );
  lisa.fixed(
    'workspace',
    /^\.\/?$/,
    "Paths start at this repository's root. Check those in repos.",
  );
}

/** What lisa's `text` changes in the config that is `written`. `vet` throws for one that cannot be used. */
export function convertLisa(
  { text, file, written }: { text: string; file: string; written: string },
  vet: (config: Config) => void,
): Conversion {
  const document = new YamlDocument(text, file, 'config');
  if (document.value !== null && !isMapping(document.value))
    throw document.fault([], 'this holds no "key: value" entries, as a config of lisa does.');
  const lisa = new Converter(document.value, written, vet);
  const parts = [convertAgent, convertTracker, convertLimits, convertChecks, convertPulls];
  for (const convert of [...parts, convertHooks, convertRepositories]) convert(lisa);
  lisa.leave('', 'Liza does not know this key of lisa, or this form of it.');
  return lisa.result;
}
