import { join } from 'node:path';
import { parse } from 'smol-toml';
import { codexTrust, runEntries, WITHOUT_PAIRING_HOOKS, type HookEntries } from './hook-entries.js';
import { inHome, keyIn, type Payer } from './accounts.js';
import { parseCodex, parseCodexLog } from './formats/codex.js';
import { failureOnStderr } from './formats/json-lines.js';
import { ifFull, promptArgument, type InteractiveRequest } from './interactive.js';
import { MCP_OPTION, turnedOff, unlessMcp, unwantedServers } from './mcp.js';
import { hostsOf, textIn, valuesOf } from './own-settings.js';
import { agentVariables, flags, type LaunchRequest, type Provider } from './provider.js';

const SETTINGS = [
  'approval_policy="never"',
  // With the network off, the sandbox also stops Node, and so most test suites, from spawning.
  'sandbox_workspace_write.network_access=true',
  // A login shell reads /etc/profile, which on Debian replaces PATH.
  'allow_login_shell=false',
  // Otherwise codex waits for an unreachable server for ever, and never says that it failed.
  'features.unbounded_connection_retries=false',
];

/** JSON's strings are TOML's, except that TOML forbids a bare DEL. */
const tomlString = (text: string): string => JSON.stringify(text).replaceAll('\x7f', '\\u007f');

function inlineToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(',')}]`;
  if (typeof value === 'string') return tomlString(value);
  if (typeof value !== 'object' || !value) return String(value);
  const pairs = Object.entries(value).map(([key, it]) => `${tomlString(key)}=${inlineToml(it)}`);
  return `{${pairs.join(',')}}`;
}

/** The name by which codex knows its flags as a source of hooks. */
const FLAGS_FILE = '/<session-flags>/config.toml';

/** Each hook is trusted by its hash: the flag that trusts all would trust a repository's too. */
function hookSettings(hooks: HookEntries): string[] {
  const entries = Object.entries(hooks);
  const state = entries
    .flatMap(([event, groups]) => groups.map((it, at) => codexTrust(FLAGS_FILE, event, at, it)))
    .map(({ key, hash }) => [key, { trusted_hash: hash }] as const);
  return [...entries, ['state', Object.fromEntries(state)] as const].map(
    ([key, value]) => `hooks.${key}=${inlineToml(value)}`,
  );
}

const HOSTS = ['api.openai.com', 'chatgpt.com', 'auth.openai.com'];

const folderOf = (env: NodeJS.ProcessEnv): string => env.CODEX_HOME || inHome(env, '.codex');
const configOf = (env: NodeJS.ProcessEnv): string => textIn(join(folderOf(env), 'config.toml'));

function payerOf(env: NodeJS.ProcessEnv): Payer {
  const [topLevel = ''] = configOf(env).split(/^\s*\[/m);
  const [server = 'openai'] = valuesOf('model_provider', topLevel);
  if (server !== 'openai') {
    const key = keyIn(env, ...valuesOf('env_key', configOf(env)));
    return key ?? { kind: 'unknown', detail: `codex is set to use the server "${server}"` };
  }
  const key = keyIn(env, 'CODEX_API_KEY');
  if (key) return key;
  const login = textIn(join(folderOf(env), 'auth.json'));
  const [mode] = valuesOf('auth_mode', login);
  if (mode ? mode === 'apikey' : valuesOf('OPENAI_API_KEY', login).length) {
    return { kind: 'api-key', detail: 'codex is logged in with a key' };
  }
  return valuesOf('access_token', login).length
    ? { kind: 'subscription', detail: 'codex is logged in to ChatGPT' }
    : { kind: 'unknown', detail: 'no login of codex was found' };
}

function mcpSettings(request: LaunchRequest): string[] {
  const profile = request.options?.profile;
  const files = ['config.toml', ...(profile ? [`${profile}.config.toml`] : [])];
  const texts = (env: NodeJS.ProcessEnv): string[] =>
    files.map((file) => textIn(join(folderOf(env), file)));
  const servers = unwantedServers(request, { texts, parse, key: 'mcp_servers' });
  return [
    // Apps are the servers of a ChatGPT account, which no file names.
    ...unlessMcp(request, 'features.apps=false'),
    ...(servers.length ? [`mcp_servers=${inlineToml(turnedOff(servers))}`] : []),
  ];
}

const effortFlags = (effort?: string): string[] =>
  effort ? [`--config=model_reasoning_effort=${tomlString(effort)}`] : [];

function interactiveCommand(request: InteractiveRequest): string[] {
  const { conversation, model, effort, options, prompt } = request;
  const settings = [
    ...ifFull(request, '--dangerously-bypass-approvals-and-sandbox'),
    ...(request.hooks ? hookSettings(request.hooks) : []).map((setting) => `--config=${setting}`),
    ...effortFlags(effort),
    ...flags({ model, profile: options?.profile }),
  ];
  if (!conversation) return ['codex', ...settings, ...promptArgument(request)];
  const which =
    conversation === 'latest'
      ? ['--last', '--include-non-interactive', ...promptArgument(request)]
      : ['--', conversation.id, ...(prompt ? [prompt] : [])];
  return ['codex', 'resume', ...settings, ...which];
}

export const codex: Provider = {
  name: 'codex',
  vendor: 'openai',
  executable: 'codex',
  installHint: 'Run `npm install -g @openai/codex`, then `codex login`.',
  provenWith: '0.177.3',
  efforts: ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'],
  options: { profile: { about: 'One of your codex profiles.' }, ...MCP_OPTION },
  resumes: true,
  showsTools: true,
  reportsUsage: 'as-it-goes',
  sessionLog: {
    folder: (env) => join(folderOf(env), 'sessions'),
    isOf: (name, id) => name.endsWith(`-${id}.jsonl`),
    wasHeldIn: (opening, cwd) => opening.includes(`"cwd":${JSON.stringify(cwd)}`),
    parse: parseCodexLog,
  },
  // The nearest name to its default, gpt-6.3-astra, that has a listed price.
  assumedModel: 'gpt-6-astra',
  parse: parseCodex,

  launch(request) {
    const { prompt, mailbox, writablePaths, model, effort, options, sessionId, guards } = request;
    const hooks = guards ? hookSettings(runEntries('codex', guards.mustClose)) : [];
    const env = agentVariables(request);
    const shellVariables = Object.entries(env).map(
      ([name, value]) => `shell_environment_policy.set.${name}=${tomlString(value)}`,
    );
    return {
      command: [
        'codex',
        'exec',
        '--json',
        '--skip-git-repo-check',
        // For reviewers too: the read-only sandbox could write neither mailbox nor test output.
        // Inside Liza's own sandbox a second one cannot always start.
        `--sandbox=${request.isSandboxed ? 'danger-full-access' : 'workspace-write'}`,
        ...[mailbox, ...writablePaths].map((path) => `--add-dir=${path}`),
        ...[...SETTINGS, ...shellVariables, ...hooks, ...mcpSettings(request)].map(
          (setting) => `--config=${setting}`,
        ),
        ...effortFlags(effort),
        ...flags({ model, profile: options?.profile }),
        ...(sessionId ? ['resume', '--', sessionId] : []),
        '-',
      ],
      stdin: prompt,
      env: { ...env, ...(guards && WITHOUT_PAIRING_HOOKS) },
    };
  },

  interactive: {
    offersFullAutonomy: true,
    takesPrompt: true,
    launch: (request) => ({ command: interactiveCommand(request), env: {} }),
  },

  startupFailure: failureOnStderr({ unknown_session: /^Error: .*no rollout found for thread.*/m }),
  billing: (env) => Promise.resolve(payerOf(env)),

  needs: (env) => ({
    paths: [folderOf(env)],
    hosts: [...HOSTS, ...hostsOf(env.OPENAI_BASE_URL, ...valuesOf('\\w*base_url', configOf(env)))],
  }),
};
