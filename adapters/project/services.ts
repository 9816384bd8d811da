import type { TrackerSettings } from '../../domain/tickets/settings.js';
import type { Settings } from '../records/settings.js';

/** The config's tracker. One that is also the forge is that same repository's, unless the config says. */
export function trackerIn({
  config: { tracker },
  forge,
}: Pick<Settings, 'config' | 'forge'>): TrackerSettings | undefined {
  if (!tracker || tracker.kind !== forge?.kind) return tracker;
  return { ...tracker, url: tracker.url ?? forge.url, scope: tracker.scope ?? forge.repo };
}
