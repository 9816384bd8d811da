import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { HookEntries, HookGroup } from '../../../adapters/providers/hook-entries.js';
import { workspacePath } from '../../../adapters/system/places.js';

// An agent tells its state by writing one word to $LIZA_WORKSPACE_STATE. That needs no process of Liza's.

export const STATES = ['working', 'needs-you', 'done', 'idle', 'error'] as const;
export type AgentState = (typeof STATES)[number];

export interface Sign {
  state: AgentState;
  /** Liza wrote it, going by the screen. Once an agent speaks for itself, its screen counts for little. */
  isGuess: boolean;
  at: number;
}

export const signsFolder = (id: string): string => workspacePath('agents', id);
export const stateFile = (id: string): string => join(signsFolder(id), 'state');
export const sessionFile = (id: string): string => join(signsFolder(id), 'session.json');

export function readSign(id: string): Sign | undefined {
  const at = statSync(stateFile(id), { throwIfNoEntry: false })?.mtimeMs;
  const [word, mark] = at ? readFileSync(stateFile(id), 'utf8').trim().split(' ') : [];
  const state = STATES.find((one) => one === word);
  return state && at ? { state, isGuess: mark === 'guess', at } : undefined;
}

export function writeSign(id: string, state: AgentState, isGuess: boolean): void {
  mkdirSync(signsFolder(id), { recursive: true, mode: 0o700 });
  writeFileSync(stateFile(id), `${state}${isGuess ? ' guess' : ''}\n`);
}

/** What is done, and has been seen, needs nobody. */
export function markSeen(id: string): void {
  const sign = readSign(id);
  if (sign?.state === 'done') writeSign(id, 'idle', sign.isGuess);
}

export function conversationOf(id: string): string | undefined {
  const isThere = statSync(sessionFile(id), { throwIfNoEntry: false });
  return isThere && /"session_id":\s*"([\w-]+)"/.exec(readFileSync(sessionFile(id), 'utf8'))?.[1];
}

function on(state: AgentState, { matcher = '', input = '/dev/null' } = {}): HookGroup[] {
  const command = `cat > ${input}; echo ${state} > "$LIZA_WORKSPACE_STATE"`;
  return [{ ...(matcher && { matcher }), hooks: [{ type: 'command', command, timeout: 10 }] }];
}

const SHARED: HookEntries = {
  // Before its first prompt, a conversation cannot be resumed.
  UserPromptSubmit: on('working', { input: '"$LIZA_WORKSPACE_SESSION"' }),
  PermissionRequest: on('needs-you'),
  PostToolUse: on('working'),
  Stop: on('done'),
};

export const STATE_HOOKS: Partial<Record<string, HookEntries>> = {
  claude: {
    ...SHARED,
    PreToolUse: on('needs-you', { matcher: '^(AskUserQuestion|ExitPlanMode)$' }),
    // Some of its questions, such as those of auto mode, come with no PermissionRequest.
    Notification: on('needs-you', {
      matcher: '^(permission_prompt|agent_needs_input|elicitation_dialog)$',
    }),
    PostToolUseFailure: on('working'),
    StopFailure: on('error'),
  },
  codex: SHARED,
};
