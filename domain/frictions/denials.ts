import { gistOf } from '../pipeline/patterns/gist.js';
import type { FrictionSign } from './finding.js';
import { commandOf, excerptOf, oneLine, type ToolCall } from './tool-call.js';

const ONCE = { times: 1, tasks: 1 };

/** How claude, codex and gemini each pass on a hook's reason. */
const BY_HOOK =
  /^(?:PreToolUse:\S+ hook error: (?:\[.*?\]: )?|Command blocked by PreToolUse hook: |Tool execution blocked: )(.*)/s;

const BY_RULE = [
  {
    words: /^Permission to (use|read|edit|write) .*has been denied/s,
    place: "`permissions.deny` or `permissions.ask` in claude's settings.json",
  },
  {
    words: /^exec_command failed: .*(policy forbids|approval required by policy|` rejected: )/s,
    place: "the `prefix_rule` in codex's rules folder",
  },
  {
    words: /^Tool execution (for .* )?denied by policy/,
    place: "the rule in gemini's policies folder",
  },
];

function hookDenial(call: ToolCall, reason: string): FrictionSign {
  const isLizas = /^Liza's /.test(reason);
  return {
    kind: 'denial',
    // The CLIs differ in what they put after the reason.
    key: `hook ${gistOf(oneLine(reason.split(/\.(?:\s|$)|\n/)[0] ?? '', 200))}`,
    title: `${isLizas ? "Liza's hook" : 'A hook of yours'} refused a tool call`,
    excerpt: excerptOf(call, reason),
    remedy: isLizas
      ? 'The guard stays. Find what leads agents to this (the task, GUARDRAILS.md, CLAUDE.md or AGENTS.md), and name the safe way there.'
      : "If the refusal is right, state the rule in GUARDRAILS.md, so that agents stop trying. If not, have the hook in the CLI's settings exit 0 when LIZA_MAILBOX is set.",
    least: ONCE,
  };
}

/** A call that the CLI did not run, for a rule of its own or a hook. */
export function denialIn(call: ToolCall, provider: string): FrictionSign | undefined {
  if (!call.failed) return undefined;
  const output = call.output.slice(0, 4000);
  const reason = BY_HOOK.exec(output)?.[1];
  if (reason !== undefined) return hookDenial(call, reason);

  const rule = BY_RULE.find(({ words }) => words.test(output));
  if (!rule) return undefined;
  const program = /starting with `([^`]+)`/.exec(output)?.[1] ?? commandOf(call).split(/\s/)[0];
  const what = program ? `\`${oneLine(program, 60)}\`` : 'a command';
  return {
    kind: 'denial',
    key: `rule ${provider} ${what}`,
    title: `A permission rule of ${provider} refused ${what}`,
    excerpt: excerptOf(call, output),
    remedy: `Nobody can approve a call in a run. If agents need this, loosen ${rule.place}. If not, say in GUARDRAILS.md what to use instead.`,
    least: ONCE,
  };
}

/** codex tells of a call that it refused only on stderr. */
export function refusedCallOn(line: string): ToolCall | undefined {
  const output = /^\S+ ERROR codex_core::tools::router: error=(.*)/.exec(line)?.[1];
  return output === undefined ? undefined : { tool: 'shell', input: '', output, failed: true };
}
