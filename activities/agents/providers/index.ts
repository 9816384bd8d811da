import { LizaError } from '../../../domain/errors.js';
import { quoted, suggestion } from '../../../domain/input/wording.js';
import type { CommandProviderSettings } from '../../../domain/settings.js';
import { claude } from './claude.js';
import { codex } from './codex.js';
import { commandProvider } from './command.js';
import type { Provider } from './provider.js';

export const BUILT_IN_PROVIDERS: Provider[] = [claude, codex];

export function providerNamed(
  name: string,
  custom: Record<string, CommandProviderSettings>,
): Provider {
  const providers = [
    ...Object.entries(custom).map(([own, settings]) => commandProvider(own, settings)),
    ...BUILT_IN_PROVIDERS,
  ];
  const provider = providers.find((known) => known.name === name);
  if (provider) return provider;

  const names = [...new Set(providers.map((known) => known.name))];
  throw new LizaError(
    'provider',
    `There is no provider ${quoted(name)}. ${suggestion(name, names)} ` +
      'To add one, give its command under "providers" in .liza/config.yaml.',
  );
}
