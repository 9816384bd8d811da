import { FORGE_ADAPTERS } from '../forges/index.js';
import type { Settings } from '../records/settings.js';
import { TRACKER_ADAPTERS } from '../trackers/index.js';

/** `env` without the secrets of the project's tracker, forge and webhook, whatever the sandbox allows. */
export function withoutServiceSecrets(
  { config, forge }: Settings,
  env: Record<string, string>,
): Record<string, string> {
  const secrets = [
    ...((config.tracker && TRACKER_ADAPTERS[config.tracker.kind].secrets) ?? []),
    ...((forge && FORGE_ADAPTERS[forge.kind].secrets) ?? []),
    config.notify.webhookEnv,
  ];
  return Object.fromEntries(Object.entries(env).filter(([name]) => !secrets.includes(name)));
}
