import { configError } from '../../domain/engine/errors.js';
import type { AgentChoice } from '../../domain/settings.js';
import { quoted, suggestion } from '../../domain/wording.js';
import type { Provider } from './provider.js';

function problemWith(
  { effort, options = {} }: AgentChoice,
  provider: Provider,
): string | undefined {
  if (provider.isCustom) return undefined;
  const { efforts = [], options: known = {} } = provider;
  if (effort !== undefined && !efforts.includes(effort)) {
    const fix = efforts.length ? `Choose from ${efforts.join(', ')}.` : 'It has none: remove it.';
    return `has no effort ${quoted(effort)}. ${fix}`;
  }
  const names = Object.keys(known);
  for (const [name, value] of Object.entries(options)) {
    if (!names.includes(name)) {
      const fix = names.length ? suggestion(name, names) : 'It has none: remove options.';
      return `has no option ${quoted(name)}. ${fix}`;
    }
    const values = known[name]?.values;
    if (values && !values.includes(value)) {
      return `has no ${name} ${quoted(value)}. Choose from ${values.join(', ')}.`;
    }
  }
  return undefined;
}

/** Throws for an effort or option that the provider lacks. `place` is where it was written. */
export function checkChoice(choice: AgentChoice, provider: Provider, place: string): void {
  const problem = problemWith(choice, provider);
  if (problem) throw configError(`${place}: ${provider.name} ${problem}`);
}
