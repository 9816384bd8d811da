import { installedAgents, providerOf } from './agents.js';
import { readPreferences } from './preferences.js';
import { suggest, type Suggestion } from './routing.js';

export interface Router {
  agents: string[];
  /** With `agent`, it chooses only the model and the effort. */
  suggest(task: string, agent?: string): Suggestion;
}

export async function openRouter(): Promise<Router> {
  const [agents, preferences] = [await installedAgents(), await readPreferences()];
  const effortsOf = (names: string[]): Map<string, string[]> =>
    new Map(names.map((name) => [name, providerOf(name)?.efforts ?? []]));
  return {
    agents,
    suggest: (task, agent) => suggest(task, preferences, effortsOf(agent ? [agent] : agents)),
  };
}
