import { messageOf } from '../../domain/engine/errors.js';
import { gitRefusal } from '../../domain/hooks/git-guard.js';
import { isReadOnlyScript, isReadOnlyTool } from '../../domain/hooks/read-only.js';
import { readScript } from '../../domain/hooks/shell.js';
import { ReadingGate } from '../../adapters/mailbox/reading-gate.js';
import { stopRefusal } from './stop-guard.js';

/** What claude, codex and gemini all send. */
interface HookCall {
  hook_event_name: string;
  session_id?: unknown;
  cwd?: string;
  tool_name?: string;
  tool_input?: { command?: unknown };
  tool_response?: unknown;
  stop_hook_active?: boolean;
}

interface Ruling {
  /** For the model. */
  refusal?: string;
  /** For the person. */
  warning?: string;
}

const SHELL_TOOLS = ['Bash', 'Monitor', 'run_shell_command'];

function beforeTool(call: HookCall, isRun: boolean, openGate: () => ReadingGate): Ruling {
  const { tool_name: tool = '', tool_input: input } = call;
  const source = SHELL_TOOLS.includes(tool) ? input?.command : undefined;
  const script = typeof source === 'string' ? readScript(source) : undefined;
  const refusal = script && gitRefusal(script, isRun ? 'run' : 'pairing');
  if (refusal || isRun) return { refusal };
  if (script ? isReadOnlyScript(script) : isReadOnlyTool(tool)) return {};
  const gate = openGate();
  return { refusal: gate.refusal(), warning: gate.warning() };
}

async function rule(call: HookCall, home?: string, mailbox?: string): Promise<Ruling> {
  const openGate = (): ReadingGate =>
    new ReadingGate(home ?? '', String(call.session_id), call.cwd ?? process.cwd());
  const isRun = Boolean(mailbox) || !home;
  switch (call.hook_event_name) {
    case 'PreToolUse':
    case 'BeforeTool':
      return beforeTool(call, isRun, openGate);
    case 'PostToolUse':
    case 'AfterTool':
      if (!isRun) openGate().noteShown(JSON.stringify(call.tool_response ?? ''));
      return {};
    case 'Stop':
    case 'AfterAgent':
      return mailbox && !call.stop_hook_active ? { refusal: await stopRefusal(mailbox) } : {};
    default:
      throw new Error(`it does not know the event ${call.hook_event_name}`);
  }
}

function decisionFor(event: string, reason: string): object {
  if (event !== 'PreToolUse') return { decision: 'block', reason };
  const denial = { permissionDecision: 'deny', permissionDecisionReason: reason };
  return { hookSpecificOutput: { hookEventName: event, ...denial } };
}

/** The JSON for the CLI, or nothing. A fault lets the call through, and is shown to the person. */
export async function answerHook(input: string, home?: string, mailbox?: string): Promise<string> {
  try {
    const call = JSON.parse(input) as HookCall;
    const { refusal, warning } = await rule(call, home, mailbox);
    const decision = refusal ? decisionFor(call.hook_event_name, refusal) : undefined;
    return decision || warning ? JSON.stringify({ ...decision, systemMessage: warning }) : '';
  } catch (error) {
    const systemMessage =
      `Liza's hook failed, and let this through unchecked: ${messageOf(error)}. ` +
      'Mend that, or take the hooks out with liza setup --remove.';
    return JSON.stringify({ systemMessage });
  }
}
