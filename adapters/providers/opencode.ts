import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { keyIn, VENDOR_HOSTS, VENDOR_KEYS, xdgFolders, type Payer } from './accounts.js';
import { failureOnStderr } from './formats/json-lines.js';
import { parseOpencode, RETRY_NOTICE, retriedFailure } from './formats/opencode.js';
import { ifFull, resumeFlags } from './interactive.js';
import { MCP_OPTION, turnedOff, unwantedServers } from './mcp.js';
import { hostsOf, textIn, valuesOf } from './own-settings.js';
import { agentVariables, flags, type LaunchRequest, type Provider } from './provider.js';

interface Make extends Pick<Provider, 'name' | 'installHint' | 'provenWith' | 'knownBy'> {
  hosts: string[];
  /** Folders that it keeps beside its own folder of state. */
  states?: string[];
  defaults?: Record<string, string>;
}

// The logins that it offers to subscribers of other vendors.
const LOGIN_HOSTS = ['chatgpt.com', 'auth.openai.com', 'api.githubcopilot.com'];

/** What opencode and all its forks have in common. */
export const LIKE_OPENCODE = {
  resumes: true,
  showsTools: true,
  reportsUsage: 'as-it-goes',
  parse: parseOpencode,
  startupFailure: failureOnStderr({ unknown_session: /Session not found.*/ }),
} satisfies Partial<Provider>;

export const runFlags = ({ cwd, model, effort, options, sessionId }: LaunchRequest): string[] => [
  // Without a title it pays a model for one.
  sessionId ? `--session=${sessionId}` : '--title=Liza',
  ...flags({ dir: cwd, model, variant: effort, agent: options?.agent }),
];

/** What a subagent uses is in no line of the output, so no budget could hold it. */
export const permissionsOf = ({ roleType }: LaunchRequest, subagentTool: string): string =>
  JSON.stringify({ [subagentTool]: 'deny', ...(roleType === 'reviewer' && { edit: 'deny' }) });

function settingsOf(name: string, env: NodeJS.ProcessEnv): string[] {
  const [config = ''] = xdgFolders(env, name);
  const variable = `${name.toUpperCase()}_CONFIG`;
  const files = ['config.json', `${name}.json`, `${name}.jsonc`].map((file) => join(config, file));
  return [
    ...[...files, env[variable] ?? ''].map((file) => textIn(file)),
    env[`${variable}_CONTENT`] ?? '',
  ];
}

// Snapshots serve an undo that nobody is there to ask for, and copy the tree at every step.
const CONTENT = '{"snapshot":false}';

/** The variable with its settings, which are the person's own if they have set it. */
function configContent(name: string, request: LaunchRequest): Record<string, string> {
  const variable = `${name.toUpperCase()}_CONFIG_CONTENT`;
  const content = request.inherited?.[variable] ?? CONTENT;
  const servers = unwantedServers(request, {
    texts: (env) => settingsOf(name, env),
    parse,
    key: 'mcp',
  });
  const mcp = turnedOff(servers);
  return {
    [variable]: servers.length ? JSON.stringify({ ...(parse(content) as object), mcp }) : content,
  };
}

function payerOf(name: string, env: NodeJS.ProcessEnv): Payer {
  const settings = settingsOf(name, env).join('\n');
  const logins = textIn(join(xdgFolders(env, name)[1] ?? '', 'auth.json'));
  const kinds = valuesOf('type', logins);
  const hasKey = kinds.includes('api') || valuesOf('apiKey', settings).length > 0;
  const key =
    keyIn(env, `${name.toUpperCase()}_API_KEY`, ...VENDOR_KEYS) ??
    (hasKey ? { kind: 'api-key', detail: `${name} has a key of its own` } : undefined);
  if (!kinds.includes('oauth')) {
    return key ?? { kind: 'unknown', detail: `no login of ${name} was found` };
  }
  if (key) {
    return {
      kind: 'unknown',
      detail: `${key.detail}, beside a login: the model decides which pays`,
    };
  }
  // A login to kilo draws on prepaid credit.
  return /"kilo"\s*:/.test(logins)
    ? { kind: 'api-key', detail: "the credit of kilo's account" }
    : { kind: 'subscription', detail: `${name} has a login and no key` };
}

const opencodeLike = ({ name, hosts, states = [], defaults, ...about }: Make): Provider => ({
  ...LIKE_OPENCODE,
  ...about,
  name,
  vendor: name,
  executable: name,
  efforts: ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'],
  options: { agent: { about: 'One of its primary agents, or one of your own.' }, ...MCP_OPTION },

  launch(request) {
    const prefix = name.toUpperCase();
    return {
      command: [
        name,
        'run',
        '--format=json',
        '--auto',
        // Only its log tells that it is waiting to retry.
        '--print-logs',
        '--log-level=ERROR',
        ...runFlags(request),
      ],
      stdin: request.prompt,
      // It trusts PWD over its real directory.
      env: { ...agentVariables(request), PWD: request.cwd, ...configContent(name, request) },
      defaults: {
        ...defaults,
        // With a prompt that alone is too long, it would sum up and retry for ever.
        [`${prefix}_DISABLE_AUTOCOMPACT`]: '1',
        [`${prefix}_PERMISSION`]: permissionsOf(request, 'task'),
      },
    };
  },

  interactive: {
    offersFullAutonomy: true,
    takesPrompt: true,
    ...(name !== 'opencode' && { isFromDocs: true }),
    launch: (request) => ({
      command: [
        name,
        ...ifFull(request, '--auto'),
        ...resumeFlags(request, '--session'),
        ...flags({ model: request.model, agent: request.options?.agent, prompt: request.prompt }),
      ],
      env: { PWD: request.cwd },
    }),
  },

  silentRetry: { notice: RETRY_NOTICE, failure: retriedFailure },
  billing: (env) => Promise.resolve(payerOf(name, env)),

  needs: (env) => ({
    paths: [...xdgFolders(env, name), ...states.flatMap((each) => xdgFolders(env, each)[2] ?? [])],
    hosts: [
      ...[...hosts, 'models.dev', ...VENDOR_HOSTS, ...LOGIN_HOSTS],
      ...hostsOf(...valuesOf('baseURL', settingsOf(name, env).join('\n'))),
    ],
  }),
});

export const opencode = opencodeLike({
  name: 'opencode',
  installHint: 'Run `npm install -g opencode-ai`, then `opencode auth login`.',
  provenWith: '1.19.5',
  hosts: ['opencode.ai', '*.opencode.ai'],
});

export const kilo = opencodeLike({
  name: 'kilo',
  installHint: 'Run `npm install -g @kilocode/cli`, then `kilo auth login`.',
  provenWith: '7.7.7',
  knownBy: (env) => xdgFolders(env, 'kilo'),
  hosts: ['api.kilo.ai'],
  states: ['kilo-sandbox-policy'],
  // A daemon would run the agent's commands outside the run, and would outlive a stop.
  defaults: { KILO_NO_DAEMON: '1', KILO_SESSION_RETRY_LIMIT: '2' },
});
