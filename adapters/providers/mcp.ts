import type { LaunchRequest, Provider } from './provider.js';

// A person's MCP servers act on their accounts, and every request pays for their tools' schemas.

export const MCP_OPTION = {
  mcp: { about: 'Whether runs get your MCP servers.', values: ['off', 'on'] },
} satisfies Provider['options'];

export const unlessMcp = ({ options }: LaunchRequest, flag: string): string[] =>
  options?.mcp === 'on' ? [] : [flag];

/** For gemini and qwen, to which an empty list means every server. */
export const NO_SERVER_ALLOWED = '--allowed-mcp-server-names=liza-allows-none';

interface Source {
  texts: (env: NodeJS.ProcessEnv) => string[];
  parse: (text: string) => unknown;
  key: string;
}

/** For a CLI that has no switch for all of them, so that each must be turned off by its name. */
export function unwantedServers(
  { options, inherited }: LaunchRequest,
  { texts, parse, key }: Source,
): string[] {
  if (options?.mcp === 'on' || !inherited) return [];
  return texts(inherited).flatMap((text) => {
    try {
      return Object.keys((parse(text) as Record<string, object | undefined>)[key] ?? {});
    } catch {
      // A bad file is the CLI's to complain about.
      return [];
    }
  });
}

/** Settings that turn these off, in the form that codex and opencode share. */
export const turnedOff = (servers: string[]): Record<string, { enabled: false }> =>
  Object.fromEntries(servers.map((name) => [name, { enabled: false }]));
