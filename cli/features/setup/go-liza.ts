import { homedir } from 'node:os';
import { basename, dirname, join, relative } from 'node:path';
import which from 'which';
import { isInside } from '../../../adapters/system/places.js';
import {
  bytesAt,
  destinationOf,
  entryAt,
  inResolvedFolder,
  isWritable,
  linkAt,
  namesIn,
  resolved,
  withTilde,
} from './disk.js';
import type { Trace } from './manifest.js';
import { moveAside, unlink } from './moves.js';
import type { InstallPlan } from './plan.js';
import { activationOf, CLI_NAMES, targetOf } from './targets.js';

/** What the Go Liza has where this one needs to be. Finding it runs nothing. */
export interface GoLiza {
  files: string[];
  links: string[];
  programs: string[];
}

const ONLY_GO = ['SUBAGENT_MODE.md', 'COLLABORATION_CONTINUITY.md', 'support-docs'];
// CORE.md goes last, so that a move that was cut off is found again.
const BOTH = ['PAIRING_MODE.md', 'MULTI_AGENT_MODE.md', 'AGENT_TOOLS.md', 'CORE.md'];
const ROOT_LINKS = ['CLAUDE.md', 'AGENTS.md', 'GEMINI.md', 'CLAUDE.local.md'];

/** It starts each file that it installs with its version. */
const isStamped = (path: string): boolean =>
  [path, join(path, 'SKILL.md')].some((file) =>
    /^\s*---\r?\n(.+\r?\n)*?liza_version:/.test(bytesAt(file)?.toString('utf8', 0, 4096) ?? ''),
  );

const hasGoFiles = (folder: string): boolean => ONLY_GO.some((name) => entryAt(join(folder, name)));

function filesIn(home: string, traces: Trace[]): string[] {
  const isGos = (path: string): boolean =>
    !!entryAt(path) &&
    (isStamped(path) || !traces.some((one) => one.kind === 'file' && isInside(one.path, path)));
  const core = join(home, 'CORE.md');
  if (!isStamped(core) && !(isGos(core) && hasGoFiles(home))) return [];
  const skills = namesIn(join(home, 'skills')).map((name) => join('skills', name));
  return [...skills, ...ONLY_GO, ...BOTH].map((name) => join(home, name)).filter(isGos);
}

function linksTo(files: string[], root?: string): string[] {
  const places = CLI_NAMES.flatMap((cli) => {
    const { folder } = activationOf(cli);
    const skills = namesIn(join(folder, 'skills')).map((name) => join('skills', name));
    const names = [targetOf(cli).instructions, 'prompts/liza.md', ...skills];
    return names.map((name) => join(folder, name));
  });
  const all = [...places, ...(root ? ROOT_LINKS.map((name) => join(root, name)) : [])];
  return [...new Set(all.map(inResolvedFolder))].filter((path) => {
    const to = destinationOf(path);
    // With LIZA_HOME elsewhere, a link to the Go Liza's contract is in the way all the same.
    const isContract = to && basename(to) === 'CORE.md' && isStamped(to);
    return to && (isContract || files.some((file) => isInside(to, file)));
  });
}

/** A Go program holds the name of its module. */
function isGoProgram(path: string): boolean {
  const bytes = bytesAt(resolved(path));
  return !!bytes && bytes.includes(0) && bytes.includes('github.com/liza-mas/liza');
}

export function findGoLiza(home: string, traces: Trace[], root?: string): GoLiza {
  const files = filesIn(home, traces);
  const onPath = which.sync('liza', { all: true, nothrow: true }) ?? [];
  const programs = [...new Set(onPath.map(inResolvedFolder))].filter(isGoProgram);
  return { files, links: linksTo(files, root), programs };
}

export const isInTheWay = ({ files, links }: GoLiza): boolean => files.length + links.length > 0;

export function planGoLiza(plan: InstallPlan, home: string, go: GoLiza, mayMove: boolean): void {
  for (const path of go.programs) {
    const isOwn = isInside(path, resolved(homedir())) && isWritable(dirname(path));
    if (mayMove && isOwn) {
      plan.notes.add(
        `The Go Liza's program is now ${withTilde(moveAside(plan, path, `${path}-go`))}.`,
      );
    } else {
      const fix = isOwn ? '--move-go-liza renames it to liza-go.' : 'Rename it to liza-go.';
      plan.notes.add(`${withTilde(path)} is the Go Liza, and also answers to liza. ${fix}`);
    }
  }
  if (!mayMove) return;
  for (const path of go.links) unlink(plan, path, linkAt(path) ?? '');
  const folder = join(home, 'go-liza');
  for (const path of go.files) moveAside(plan, path, join(folder, relative(home, path)));
  if (go.files.length) {
    const tools = `To keep your tools file: liza setup --agent-tools ${withTilde(folder)}/AGENT_TOOLS.md`;
    plan.notes.add(`The Go Liza's files are now in ${withTilde(folder)}. ${tools}`);
  }
}
