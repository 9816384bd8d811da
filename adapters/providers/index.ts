import { providerError } from '../../domain/engine/errors.js';
import type { CommandProviderSettings } from '../../domain/settings.js';
import { quoted, suggestion } from '../../domain/wording.js';
import { aider } from './aider.js';
import { claude } from './claude.js';
import { codex } from './codex.js';
import { commandProvider } from './command.js';
import { copilot } from './copilot.js';
import { cursor } from './cursor.js';
import { devin } from './devin.js';
import { gemini } from './gemini.js';
import { goose } from './goose.js';
import { kimi } from './kimi.js';
import { mimo } from './mimo.js';
import { mistral } from './mistral.js';
import { kilo, opencode } from './opencode.js';
import type { Provider } from './provider.js';
import { qwen } from './qwen.js';

export const BUILT_IN_PROVIDERS: Provider[] = [
  claude,
  codex,
  gemini,
  opencode,
  qwen,
  kilo,
  copilot,
  kimi,
  cursor,
  goose,
  mistral,
  mimo,
  devin,
  aider,
];

/** The person's own come first, and replace the built-in ones of their names. */
export const allProviders = (custom: Record<string, CommandProviderSettings>): Provider[] => [
  ...Object.entries(custom).map(([name, settings]) => commandProvider(name, settings)),
  ...BUILT_IN_PROVIDERS.filter(({ name }) => !Object.hasOwn(custom, name)),
];

export function providerNamed(
  name: string,
  custom: Record<string, CommandProviderSettings>,
): Provider {
  const providers = allProviders(custom);
  const provider = providers.find((known) => known.name === name);
  if (provider) return provider;

  const names = providers.map((known) => known.name);
  throw providerError(
    `There is no provider ${quoted(name)}. ${suggestion(name, names)} ` +
      'To add one, give its command under "providers" in .liza/config.yaml.',
  );
}
