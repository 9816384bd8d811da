import { LizaError } from '../../domain/engine/errors.js';
import { agentChoiceOf } from '../../domain/input/config/agents.js';
import { quoted } from '../../domain/wording.js';
import type { AgentChoice } from '../../domain/settings.js';

export function choiceIn(text: string, flag: string): AgentChoice {
  const choice = agentChoiceOf(text);
  if (choice) return choice;
  const message = `${flag} takes provider or provider/model, as in claude/haiku, not ${quoted(text)}.`;
  throw new LizaError('usage', message);
}
