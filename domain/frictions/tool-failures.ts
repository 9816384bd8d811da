import type { FrictionSign } from './finding.js';
import { commandOf, excerptOf, oneLine, type ToolCall } from './tool-call.js';

interface Fault {
  /** The first group that matches names what is at fault. */
  words: RegExp;
  title(name: string): string;
  remedy(name: string): string;
  least: FrictionSign['least'];
}

const THRICE = { times: 3, tasks: 1 };

const FAULTS: Fault[] = [
  {
    words:
      /^\S*sh: (?:line )?(?:\d+: )?(\S+): (?:command )?not found$|^(?:\S*sh|\(eval\)):(?:\d+:)? command not found: (\S+)$/m,
    title: (name) => `The program \`${name}\` is missing`,
    remedy: (name) =>
      `Install ${name} on the PATH that Liza starts with, or have post_worktree_cmd install it. If agents should not use it, say in GUARDRAILS.md what to use instead.`,
    least: THRICE,
  },
  {
    words:
      /^(?:Error(?: \[\w+\])?: Cannot find (?:module|package) '([^./'][^']*)'|(?:E +)?ModuleNotFoundError: No module named '([^']+)'|\S{0,200}python[\d.]{0,8}: No module named (\S+))/m,
    title: (name) => `The package \`${name}\` is missing`,
    remedy: (name) =>
      `Make post_worktree_cmd in .liza/config.yaml install ${name}, so that each checkout starts with it.`,
    // Within one task, it may be the very module that a red test calls for.
    least: { times: 2, tasks: 2 },
  },
  {
    words:
      /^npm (?:error|ERR!) Missing script: "(.+)"|^make: \*\*\* No rule to make target [`']([^']+)'\./m,
    title: (name) => `The script \`${name}\` does not exist`,
    remedy: (name) => `Add ${name}, or name the right command in GUARDRAILS.md.`,
    least: THRICE,
  },
];

const SHELL = /bash|shell/i;
/** What these print is a file's text, and no complaint of their own. */
const READS =
  /^(cd [^&;]+(&&|;) *)?(cat|head|tail|sed|grep|rg|git (diff|show|log|grep)|liza recall) /;

function refusedByLiza(call: ToolCall): FrictionSign | undefined {
  const name = /(?:^|[;&|\n]) *liza ([a-z][a-z-]*)/.exec(commandOf(call))?.[1];
  const message = /^(?:Exit code \d+\n)?Error: (.*)/.exec(call.output)?.[1];
  if (!name || !message) return undefined;
  return {
    kind: 'tool-failure',
    key: `liza ${name}`,
    title: `\`liza ${name}\` was refused`,
    excerpt: excerptOf(call, message),
    remedy:
      "Look for an outdated use of it in the role's prompt-file, GUARDRAILS.md, CLAUDE.md or AGENTS.md. If there is none, give the role a stronger model under agents.roles.",
    least: THRICE,
  };
}

/** Told by its words, because a pipe hides a command's status, and gemini reports none. */
export function knownFaultIn(call: ToolCall): FrictionSign | undefined {
  if (!SHELL.test(call.tool) || (!call.failed && READS.test(commandOf(call)))) return undefined;
  for (const fault of FAULTS) {
    const [line, ...groups] = fault.words.exec(call.output) ?? [];
    if (!line) continue;
    const name = oneLine(groups.find(Boolean) ?? '', 60);
    return {
      kind: 'tool-failure',
      key: fault.title(name),
      title: fault.title(name),
      excerpt: excerptOf(call, line),
      remedy: fault.remedy(name),
      least: fault.least,
    };
  }
  return refusedByLiza(call);
}

/** Without the status that claude puts first. A search with no match has no words. */
export const complaintOf = ({ output, failed }: ToolCall): string =>
  failed ? output.replace(/^Exit code \d+/, '').trim() : '';

/** Any other failure, which is a friction only if no task gets past it. */
export const lastingFailure = (call: ToolCall, key: string): FrictionSign => ({
  kind: 'tool-failure',
  key: `lasting ${key}`,
  title: `\`${oneLine(commandOf(call), 60)}\` fails alike in task after task`,
  excerpt: excerptOf(call, complaintOf(call)),
  remedy:
    'Run it in a fresh checkout of the integration branch. Mend it there or in post_worktree_cmd, or tell agents in GUARDRAILS.md to leave it.',
  least: { times: 3, tasks: 3 },
});

export const blindRetry = (call: ToolCall, key: string): FrictionSign => ({
  kind: 'tool-failure',
  key: `retry ${key}`,
  title: `\`${oneLine(commandOf(call), 60)}\` was tried again and again with nothing changed`,
  excerpt: excerptOf(call, complaintOf(call)),
  remedy:
    'Mend its cause, or say in GUARDRAILS.md what to do when it fails. If one model does this often, give the role another under agents.roles.',
  least: THRICE,
});
