import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sessionsFolder } from '../../../adapters/mailbox/reading-gate.js';
import { lizaHome } from '../../../adapters/system/places.js';
import { readNamedFile } from '../../../adapters/system/user-file.js';
import {
  configError,
  fileError,
  usageError,
  validationError,
} from '../../../domain/engine/errors.js';
import { planActivation } from './activate.js';
import { bytesAt, inResolvedFolder, LeftAlone, namesIn, resolved, withTilde } from './disk.js';
import { findGoLiza, type GoLiza, isInTheWay, planGoLiza } from './go-liza.js';
import { type Choices, type InstallManifest, readManifest } from './manifest.js';
import { moveAside, moveBack, standingMoves } from './moves.js';
import { isEdited, type OwnFile, planFiles, planFolders, planLinks } from './own-files.js';
import { InstallPlan } from './plan.js';
import { SharedFiles } from './shared-files.js';
import { shippedFiles } from './shipped.js';
import { type Activation, activationOf, type CliName, type Existing } from './targets.js';

export interface SetupRequest {
  /** To add to those set up earlier, or with `remove` to take away. Removing none removes all. */
  clis?: CliName[];
  remove?: boolean;
  root?: string;
  existing?: Existing;
  agentTools?: string;
  moveGoLiza?: boolean;
  /** The folder to install from, in place of this release's `contracts`. */
  source?: string;
}

export interface Setup {
  /** LIZA_HOME, with links followed. */
  home: string;
  plan: InstallPlan;
  manifest: InstallManifest;
  /** Absent if nothing stays installed. */
  choices?: Choices;
  /** The first so many steps only move things out of the way, and leave these traces. */
  clearing: { steps: number; traces: number };
}

const TOOLS = 'AGENT_TOOLS.md';
const MOST_TOOLS_BYTES = 64 * 1024;

export async function goLizaHere(root?: string): Promise<GoLiza> {
  const home = resolved(lizaHome());
  return findGoLiza(home, (await readManifest(home)).traces, root);
}

async function toolsFrom(source: string, home: string): Promise<Choices['agentTools']> {
  if (inResolvedFolder(source) === join(home, TOOLS)) {
    throw usageError(`${source} is the installed file. Edit it, and drop the flag.`);
  }
  const text = await readNamedFile(source, '--agent-tools', MOST_TOOLS_BYTES);
  if (!text.trim()) throw validationError(`${source} is empty. Name your tools in it.`);
  return { source, text: /^Canary: /m.test(text) ? text : `${text.trimEnd()}\n\nCanary: quartz\n` };
}

function activationsAfter(earlier: Activation[], request: SetupRequest): Activation[] {
  const { clis = [], root, existing, remove } = request;
  const kept = earlier.filter((one) => !one.root || existsSync(one.root));
  if (remove) return kept.filter(({ cli }) => clis.length && !clis.includes(cli));
  const keyOf = (one: Activation): string => JSON.stringify([one.cli, one.folder, one.root]);
  const all = new Map(kept.map((one) => [keyOf(one), one]));
  for (const one of clis.map((cli) => activationOf(cli, root))) {
    all.set(keyOf(one), { ...one, existing: existing ?? all.get(keyOf(one))?.existing });
  }
  return [...all.values()];
}

async function clearTheWay(plan: InstallPlan, home: string, request: SetupRequest): Promise<void> {
  const go = await goLizaHere(request.root);
  if (isInTheWay(go) && !request.moveGoLiza) {
    const sign = go.files.length ? `in ${withTilde(home)}` : `at ${withTilde(go.links[0] ?? '')}`;
    const fix = 'Add --move-go-liza to move it aside. liza setup --remove puts it back.';
    throw configError(`The Go Liza is set up ${sign}, so nothing was changed. ${fix}`);
  }
  planGoLiza(plan, home, go, !!request.moveGoLiza);
  const tools = join(home, TOOLS);
  if (request.agentTools && isEdited(plan, tools)) {
    const to = moveAside(plan, tools, `${tools}.bak`);
    plan.notes.add(`Your earlier tools file is now ${withTilde(to)}.`);
  }
}

function planInstallation(
  setup: Setup,
  shared: SharedFiles,
  choices: Choices,
  source?: string,
): void {
  const { plan, home } = setup;
  const named = lizaHome();
  const files = shippedFiles(named, source);
  if (choices.agentTools) files.set(TOOLS, { content: Buffer.from(choices.agentTools.text) });
  const corePath = join(home, 'CORE.md');
  const edited = isEdited(plan, corePath) ? bytesAt(resolved(corePath)) : undefined;
  const core = String(edited ?? files.get('CORE.md')?.content).replaceAll('\r\n', '\n');
  planFiles(plan, home, new Map([...files].map(([name, file]) => [join(home, name), file])));

  const skills = [...files.keys()].filter((name) => /^skills\/[^/]+\/SKILL\.md$/.test(name));
  const links = choices.activations.flatMap(({ folder }) =>
    skills.map(dirname).map((skill): [string, string] => {
      return [inResolvedFolder(join(folder, skill)), join(named, skill)];
    }),
  );
  // A CLI's skills folder may itself be a link to Liza's.
  planLinks(plan, new Map(links.filter(([path]) => dirname(path) !== join(home, 'skills'))));
  for (const one of choices.activations) planActivation(one, { plan, shared, home: named, core });
}

function planRemoval({ plan, home, manifest: { agentTools } }: Setup): void {
  const last = new Map<string, OwnFile>();
  const tools = join(home, TOOLS);
  if (agentTools && !existsSync(agentTools.source) && plan.holds(tools)) {
    last.set(tools, { content: Buffer.from(agentTools.text) });
    plan.notes.add(`Kept ${withTilde(tools)}, because the file that it was copied from is gone.`);
  }
  planFiles(plan, home, last);
  planLinks(plan, new Map());
  // Only the hooks' marks of what each session has read.
  const path = sessionsFolder(home);
  if (plan.holds(path)) plan.attempt(path, [], () => plan.add({ action: 'discard', path }));
}

/** Works out what makes the disk match the request. It writes nothing. */
export async function planSetup(request: SetupRequest): Promise<Setup> {
  const home = resolved(lizaHome());
  const manifest = await readManifest(home);
  const plan = new InstallPlan(manifest.traces);
  const setup: Setup = { home, plan, manifest, clearing: { steps: 0, traces: 0 } };
  // Only a first set-up that was cut off leaves a folder with nothing but these.
  const names = namesIn(home);
  if (!manifest.text && names.length && names.every((name) => name.startsWith('setup.'))) {
    plan.traces.push({ kind: 'folder', path: home });
  } else if (request.remove && !manifest.text) return setup;
  const shared = new SharedFiles(plan);
  const activations = activationsAfter(manifest.activations, request);
  if (request.remove && !activations.length) planRemoval(setup);
  else {
    const { agentTools: source } = request;
    const agentTools = source ? await toolsFrom(source, home) : manifest.agentTools;
    setup.choices = { activations, agentTools };
    plan.traces.push(...standingMoves(plan));
    await clearTheWay(plan, home, request).catch((error: unknown) => {
      if (!(error instanceof LeftAlone)) throw error;
      throw fileError(`Nothing was changed: ${error.message}.`);
    });
    setup.clearing = { steps: plan.steps.length, traces: plan.traces.length };
    planInstallation(setup, shared, setup.choices, request.source);
  }
  shared.removeTheRest();
  planFolders(plan, home);
  if (!setup.choices) moveBack(plan);
  return setup;
}
