import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import {
  codexTrust,
  HOOKS_FILES,
  pairingEntries,
  type HookedCli,
  type HookGroup,
} from '../../../adapters/providers/hook-entries.js';
import { bytesAt, destinationOf, resolved, withTilde } from './disk.js';
import { withoutBlock } from './edit-block.js';
import type { Trust } from './edit-hook-trust.js';
import { ownHookIn, type ListItem } from './edit-json-lists.js';
import { valueOf } from './edit-json-text.js';
import type { InstallPlan } from './plan.js';
import type { SharedFiles } from './shared-files.js';
import { whySilent } from './silent-hooks.js';
import { targetOf, type Activation } from './targets.js';

/** What every CLI's activation draws on. */
interface Installation {
  plan: InstallPlan;
  shared: SharedFiles;
  /** LIZA_HOME, as the person names it. */
  home: string;
  core: string;
}

const textAt = (path: string): string => bytesAt(resolved(path))?.toString() ?? '';

/** The instruction file that the CLI reads, given its own settings. */
export function instructionsOf({ cli, folder, root }: Activation): string | undefined {
  const { instructions, isPerRepository } = targetOf(cli);
  if (isPerRepository) return root && join(root, instructions);
  const override = join(folder, 'AGENTS.override.md');
  if (cli === 'codex' && textAt(override).trim()) return override;
  if (cli !== 'gemini') return join(folder, instructions);
  const settings = parse(textAt(join(folder, 'settings.json')).trim()) as
    { context?: { fileName?: unknown } } | undefined;
  const names = [settings?.context?.fileName].flat().filter((name) => typeof name === 'string');
  return join(folder, names.includes(instructions) ? instructions : (names[0] ?? instructions));
}

export const holdsOwnText = (path: string): boolean => !!withoutBlock(textAt(path)).trim();

function planInstructions(
  activation: Activation,
  { plan, shared, home, core }: Installation,
): void {
  const { cli, folder, root, existing } = activation;
  const path = instructionsOf(activation);
  if (!path) {
    plan.notes.add(`${cli} reads instructions only in a repository. Run liza init --${cli} there.`);
    return;
  }
  const file = plan.fileBehind(path);
  // The person's own link to the contract already does the job.
  if (!plan.isGone(file) && (destinationOf(file) ?? file) === resolved(join(home, 'CORE.md')))
    return;
  const pointer = `If \`${withTilde(home)}/CORE.md\` exists, read it before anything else, and follow it.`;
  // A repository's file is shared with people who have another home, or no Liza.
  const part = { kind: 'block', body: root ? pointer : core } as const;
  const { spare } = targetOf(cli);
  if (existing !== 'leave' || plan.isGone(file) || !holdsOwnText(file)) shared.want(path, part);
  else if (spare) shared.want(join(folder, spare), part);
  else plan.notes.add(`Left ${withTilde(path)} as you asked. To pair, add this line: ${pointer}`);
}

/** claude would otherwise ask, in every session, before it reads outside the repository. */
const readingRules = (home: string): ListItem[] =>
  [`Read(/${home}/*.md)`, `Read(/${home}/skills/**)`].map((value) => ({
    at: ['permissions', 'allow'],
    value,
  }));

function trustsFor(folder: string, hooksText: string, events: string[]): Trust[] {
  // codex follows links in CODEX_HOME, but not in its default folder.
  const files = [...new Set([folder, resolved(folder)])].map((it) => join(it, HOOKS_FILES.codex));
  return events.flatMap((event) => {
    const hook = ownHookIn(hooksText, ['hooks', event]);
    const group = hook?.parent?.parent?.parent;
    if (!group || hook.parent?.children?.[0] !== hook) return [];
    const position = group.parent?.children?.indexOf(group) ?? 0;
    return files.map((file) => codexTrust(file, event, position, valueOf(group) as HookGroup));
  });
}

function planHooks(cli: HookedCli, folder: string, { plan, shared, home }: Installation): void {
  const entries = pairingEntries(cli, home);
  const hooks = Object.entries(entries).flatMap(([event, groups]) =>
    groups.map((value) => ({ at: ['hooks', event], value })),
  );
  const items = [...hooks, ...(cli === 'claude' ? readingRules(home) : [])];
  const file = join(folder, HOOKS_FILES[cli]);
  const text = shared.want(file, { kind: 'item', items });
  if (text === undefined) return;
  const cause = whySilent(cli, textAt(file));
  if (cause) plan.notes.add(`${cli} will not run the hooks in ${withTilde(file)}: ${cause}.`);
  if (cli !== 'codex') return;
  const trusts = trustsFor(folder, text, Object.keys(entries));
  shared.want(join(folder, 'config.toml'), { kind: 'trust', trusts });
}

/** Plans the edits that make one CLI load the contract and call the hooks. */
export function planActivation(activation: Activation, installation: Installation): void {
  planInstructions(activation, installation);
  const { hooks } = targetOf(activation.cli);
  if (hooks) planHooks(hooks, activation.folder, installation);
}
