import { basename, join } from 'node:path';
import { BUILT_IN_PROVIDERS } from '../../adapters/providers/index.js';
import type { Provider } from '../../adapters/providers/provider.js';
import { providerOf, type RunPlan } from '../../adapters/runs/run-plan.js';
import { readText } from '../../adapters/system/files.js';
import { isInside } from '../../adapters/system/places.js';
import { secretVariables, type Login } from '../../adapters/sandbox/credentials.js';
import { hostsIn } from '../../adapters/sandbox/hosts.js';
import { accountCacheFolder, keychainRules } from '../../adapters/sandbox/keychain.js';
import { programsNamedIn } from '../../adapters/sandbox/programs.js';
import { rulesFor, type Rule } from '../../adapters/sandbox/rules.js';
import {
  ensureExists,
  hasMounts,
  homeIn,
  inHome,
  xdgIn,
  type Environment,
} from '../../adapters/sandbox/user-places.js';

export interface ProviderNeeds {
  rules: Rule[];
  hosts: string[];
  logins: Login[];
  /** Those of its env file, which the user gave it on purpose. */
  variables: string[];
  /** Variables that look like secrets, and that it may log in with. */
  keys: string[];
  /** Programs that its settings name, such as hooks and MCP servers. */
  programs: string[];
  /** Present if it is the user's own program, whose hosts Liza cannot know. */
  command?: string[];
}

// A CLI runs what these say, or obeys it, the next time that its user starts it with no sandbox.
const SETTINGS = [
  ...['settings.json', 'settings.local.json', 'config.toml', 'config.yaml', '.env'],
  ...['opencode.json', 'opencode.jsonc', 'kilo.json', 'kilo.jsonc'],
];
const GUARDED = [
  ...SETTINGS,
  ...['hooks', 'hooks.json', 'mcp.json', 'mcp-config.json', 'trustedFolders.json', 'rules'],
  ...['hooks.toml', 'trusted_folders.toml'],
  ...['plugins', 'plugin', 'extensions', 'policies', 'tools', 'tool', 'bin', 'local', 'packages'],
  ...['agents', 'agent', 'commands', 'command', 'skills', 'prompts'],
  ...['CLAUDE.md', 'AGENTS.md', 'GEMINI.md', 'QWEN.md'],
];
/** Made, empty, in the CLI's first folder if they are missing, or a run could make them. */
const PLACEHOLDERS: Record<string, string[]> = {
  claude: ['settings.json', 'CLAUDE.md', 'agents', 'commands', 'skills', 'plugins', 'rules'],
  codex: ['.env', 'config.toml', 'hooks.json', 'AGENTS.md', 'rules'],
  gemini: ['settings.json', 'GEMINI.md', 'extensions', 'commands', 'policies'],
  opencode: ['opencode.json', 'plugins', 'plugin', 'tools', 'tool'],
  kilo: ['kilo.json', 'plugins', 'plugin', 'tools', 'tool'],
  qwen: ['settings.json', 'QWEN.md', 'extensions', 'commands'],
};
/** Scripts that a run must write, and that the user's own sessions read too. */
const THROWN_AWAY: Record<string, string[]> = {
  claude: ['shell-snapshots', 'session-env'],
  codex: ['shell_snapshots', 'tmp'],
};
/** It lists MCP servers, and claude works without writing it. */
const GUARDED_WHOLE = /\/\.claude\.json$/;

const CLOUDS: Record<Login, { sign: RegExp; hosts: string[]; writes: string[] }> = {
  aws: {
    sign: /USE_BEDROCK\W+(1|true)|(amazon.|aws.|["'\s])bedrock["'\s/]|sagemaker/i,
    hosts: ['*.amazonaws.com', '*.api.aws'],
    writes: ['.aws/sso/cache', '.aws/cli/cache'],
  },
  google: {
    sign: /USE_VERTEX(AI)?\W+(1|true)|vertex.ai|google.vertex|compute-default-credentials/i,
    hosts: ['*.googleapis.com'],
    writes: [],
  },
  azure: {
    sign: /USE_FOUNDRY\W+(1|true)|["'\s]azure(.openai)?["'\s/]/i,
    hosts: ['*.azure.com', 'login.microsoftonline.com'],
    writes: ['.azure/msal_token_cache.json'],
  },
  github: { sign: /github.copilot|^copilot\s/i, hosts: [], writes: [] },
};

/** A `command` provider that runs a known CLI, or prints as one does, needs what that CLI needs. */
export function clisOf(plan: Pick<RunPlan, 'provider' | 'custom'>): Provider[] {
  const { custom } = plan;
  if (!custom) return [providerOf(plan)];
  const programs = custom.command.map((word) => basename(word));
  return BUILT_IN_PROVIDERS.filter(
    ({ name, executable }) => name === custom.format || programs.includes(executable),
  );
}

function stateRules({ name }: Provider, paths: string[], env: Environment): Rule[] {
  const inFirst = (names: string[] = []): string[] =>
    paths.slice(0, 1).flatMap((folder) => names.map((it) => join(folder, it)));
  const guardedWhole = [...paths, ...inFirst(['.claude.json'])].filter((p) =>
    GUARDED_WHOLE.test(p),
  );
  const writable = paths.filter((path) => !guardedWhole.includes(path));
  const thrownAway = inFirst(THROWN_AWAY[name]);
  [...writable, ...inFirst(PLACEHOLDERS[name]), ...thrownAway].forEach(ensureExists);
  const guarded = writable
    .filter((path) => !isInside(path, xdgIn(env, 'CACHE')))
    .flatMap((folder) => GUARDED.map((it) => join(folder, it)));
  return [
    ...rulesFor('write', writable),
    ...rulesFor('read', [...guarded, ...guardedWhole]),
    ...rulesFor('scratch', thrownAway),
  ];
}

/** What CLIs read outside their own folders. */
const READ_BESIDE: Record<string, string[]> = {
  aider: ['.aider.conf.yml', '.aider.model.settings.yml', '.aider.model.metadata.json'],
  opencode: ['.opencode'],
};
const SHARED_BY_CLIS = ['.agents'];

const MODEL_KEY =
  /^(ANTHROPIC|CLAUDE|OPENAI|CODEX|GEMINI|GOOGLE|AZURE|AWS|GH|GITHUB|COPILOT|CURSOR|DEVIN|WINDSURF|OPENCODE|KILO|QWEN|DASHSCOPE|KIMI|MOONSHOT|MIMO|XIAOMI|MISTRAL|GOOSE|AIDER|OPENROUTER|DEEPSEEK|GROQ|XAI|CEREBRAS|TOGETHER\w*|FIREWORKS\w*|ZAI|ZHIPU|OLLAMA|LITELLM)_/;
const ENDPOINT_VARIABLE =
  /_USE_|BASE_?URL$|API_BASE$|^(AZURE|OTEL)_\w*ENDPOINT$|^GOOSE_PROVIDER$|^(OLLAMA|OPENAI|ANTHROPIC|LITELLM)_HOST$/;
/** Servers of local models, which a CLI finds by itself. */
const LOCAL_MODELS = { 'localhost:11434': /ollama/i, 'localhost:1234': /lm.?studio/i };

/** The endpoints that variables or the CLI's settings give it: a model's, or an MCP server's. */
const endpointsIn = (text: string): string[] => [
  ...hostsIn(text.match(/(?:url|api_base|endpoint|host)\W{1,6}https?:\/\/\S+/gi)?.join(' ') ?? ''),
  ...Object.entries(LOCAL_MODELS).flatMap(([host, sign]) => (sign.test(text) ? host : [])),
];

export async function needsOf(
  plan: RunPlan,
  env: Environment,
  own: string[] = [],
): Promise<ProviderNeeds> {
  const clis = clisOf(plan).map((cli) => ({ cli, paths: [], hosts: [], ...cli.needs?.(env) }));
  const beside = clis
    .flatMap(({ cli }) => [...SHARED_BY_CLIS, ...(READ_BESIDE[cli.name] ?? [])])
    .map((name) => inHome(env, name));
  const files = clis.flatMap(({ paths }) =>
    paths.flatMap((at) => SETTINGS.map((n) => join(at, n))),
  );
  const settings = await Promise.all(
    [...files, ...beside].map((file) => readText(file).catch(() => undefined)),
  );
  const isClaude = clis.some(({ cli }) => cli.name === 'claude');
  const variables = Object.entries(env)
    .filter(([name]) => ENDPOINT_VARIABLE.test(name))
    .filter(([name]) => (name.startsWith('CLAUDE_') ? isClaude : clis.length > 0))
    .map(([name, value]) => `${name} ${value}`);
  const choice = [clis[0]?.cli.name, plan.model, ...Object.values(plan.options ?? {})];
  const evidence = `${[...choice, ...variables, ...settings].join('\n')}\n`;
  const logins = (Object.keys(CLOUDS) as Login[]).filter((it) => CLOUDS[it].sign.test(evidence));
  const clouds = logins.map((login) => CLOUDS[login]);
  const tokenCaches = clouds.flatMap(({ writes }) => writes.map((at) => join(homeIn(env), at)));
  const keychain = !hasMounts && clis.length ? keychainRules(env, await accountCacheFolder()) : [];
  // A model such as vendor/name logs in with VENDOR_API_KEY.
  const vendor = plan.model?.split('/')[0]?.replace(/\W/g, '_').toUpperCase();
  const isKey = (name: string): boolean =>
    MODEL_KEY.test(name) || evidence.includes(name) || name === `${vendor}_API_KEY`;
  return {
    rules: [
      ...rulesFor('read', beside),
      ...clis.flatMap(({ cli, paths }) => stateRules(cli, paths, env)),
      ...rulesFor('write', tokenCaches),
      ...keychain,
    ],
    hosts: [...[...clis, ...clouds].flatMap(({ hosts }) => hosts), ...endpointsIn(evidence)],
    logins,
    variables: own,
    keys: secretVariables(env).filter((name) => plan.custom || isKey(name)),
    programs: programsNamedIn(evidence, env),
    command: plan.custom?.command,
  };
}
