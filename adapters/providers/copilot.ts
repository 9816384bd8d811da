import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { inHome } from './accounts.js';
import { parseCopilot, USD_PER_CREDIT } from './formats/copilot.js';
import { failureOnStderr } from './formats/json-lines.js';
import { usualInteractive } from './interactive.js';
import { MCP_OPTION, unwantedServers } from './mcp.js';
import { hostsOf, textIn } from './own-settings.js';
import { agentVariables, flags, type LaunchRequest, type Provider } from './provider.js';

const HOSTS = ['api.github.com', '*.githubcopilot.com'];

const folderOf = (env: NodeJS.ProcessEnv): string => env.COPILOT_HOME || inHome(env, '.copilot');

const mcpFlags = (request: LaunchRequest): string[] =>
  unwantedServers(request, {
    texts: (env) => [textIn(join(folderOf(env), 'mcp-config.json'))],
    parse,
    key: 'mcpServers',
  }).map((name) => `--disable-mcp-server=${name}`);

function cacheOf(env: NodeJS.ProcessEnv): string {
  if (env.COPILOT_CACHE_HOME) return env.COPILOT_CACHE_HOME;
  if (process.platform === 'darwin') return inHome(env, 'Library', 'Caches', 'copilot');
  return join(env.XDG_CACHE_HOME || inHome(env, '.cache'), 'copilot');
}

const LOWEST_CAP = 30;

function creditsFor({ capUsd, earlierUsd = 0 }: LaunchRequest): string | undefined {
  if (capUsd === undefined) return undefined;
  return String(Math.max(LOWEST_CAP, Math.round((capUsd + earlierUsd) / USD_PER_CREDIT)));
}

export const copilot: Provider = {
  name: 'copilot',
  vendor: 'github',
  executable: 'copilot',
  installHint: 'Run `npm install -g @github/copilot`, then `copilot login`.',
  keyringVariable: 'COPILOT_GITHUB_TOKEN',
  provenWith: '1.0.102',
  knownBy: (env) => [folderOf(env)],
  efforts: ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'],
  options: { agent: { about: 'One of your custom agents.' }, ...MCP_OPTION },
  resumes: true,
  showsTools: true,
  reportsUsage: 'as-it-goes',
  parse: parseCopilot,

  launch(request) {
    const { model, effort, options, sessionId } = request;
    return {
      command: [
        'copilot',
        '--output-format=json',
        '--allow-all',
        '--no-ask-user',
        '--no-auto-update',
        // Its GitHub server would let an agent act on the forge as the person.
        '--disable-builtin-mcps',
        ...mcpFlags(request),
        '--excluded-tools=task',
        ...flags({ 'max-ai-credits': creditsFor(request) }),
        ...flags({ model, 'reasoning-effort': effort, agent: options?.agent, resume: sessionId }),
      ],
      stdin: request.prompt,
      env: agentVariables(request),
      // Its output has no tokens, and no session until the end. Its traces have both.
      defaults: { COPILOT_OTEL_FILE_EXPORTER_PATH: '/dev/stdout' },
    };
  },

  interactive: usualInteractive('copilot', '--allow-all', ({ model, effort, options, prompt }) =>
    flags({ model, 'reasoning-effort': effort, agent: options?.agent, interactive: prompt }),
  ),

  startupFailure: failureOnStderr({
    unknown_session: /^Error: No session, task, or name matched.*/m,
    login: /^Error: (No authentication information|Authentication).*/m,
  }),

  billing: (env) =>
    Promise.resolve(
      env.COPILOT_PROVIDER_BASE_URL
        ? { kind: 'api-key', detail: 'COPILOT_PROVIDER_BASE_URL is set' }
        : { kind: 'subscription', detail: 'a Copilot plan, which may be set to bill extra use' },
    ),

  needs(env) {
    const forge = env.COPILOT_GH_HOST || env.GH_HOST;
    return {
      paths: [folderOf(env), cacheOf(env)],
      hosts: [
        ...HOSTS,
        ...(forge ? [`*.${forge}`] : []),
        ...hostsOf(env.COPILOT_PROVIDER_BASE_URL),
      ],
    };
  },
};
