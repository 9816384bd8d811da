import { usageError } from '../../domain/engine/errors.js';
import { agentChoiceOf } from '../../domain/input/config/agents.js';
import type { AgentChoice } from '../../domain/settings.js';
import { quoted } from '../../domain/wording.js';

export function choiceIn(text: string, flag: string): AgentChoice {
  const choice = agentChoiceOf(text);
  if (choice) return choice;
  const message = `${flag} takes provider or provider/model, as in claude/haiku, not ${quoted(text)}.`;
  throw usageError(message);
}
