import { existsSync } from 'node:fs';
import { mkdir, realpath, rm, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const PINNED = fileURLToPath(new URL('../clis', import.meta.url));
const PLATFORM = `${process.platform}-${process.arch}`;

/** The `bin` entry of such a package is a placeholder until its postinstall script has run. */
const native = (name, program) =>
  ['', '-musl'].map((libc) => `${name}-${PLATFORM}${libc}/${program}`);

const codexConfig = (url, retries) => `model_provider = "scripted"
check_for_update_on_startup = false

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
env_key = "SCRIPTED_MODEL_KEY"
request_max_retries = 0
stream_max_retries = ${retries}

[analytics]
enabled = false

[feedback]
enabled = false

[otel]
metrics_exporter = "none"

[features]
apps = false
plugins = false
remote_plugin = false
daemon_auto_start = false
daemon_updates = false
`;

const NO_CALLS_HOME = {
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
};

function opencodeLike(name, url) {
  const model = {
    cost: { input: 2, output: 10, cache_read: 1 },
    limit: { context: 1_000_000, output: 32_000 },
    variants: { high: { reasoningEffort: 'high' } },
  };
  const scripted = {
    npm: '@ai-sdk/openai-compatible',
    options: { baseURL: `${url}/v1`, apiKey: 'dummy' },
    models: { usual: model, chosen: model },
  };
  const config = {
    model: 'scripted/usual',
    enabled_providers: ['scripted'],
    provider: { scripted },
  };
  const off = ['MODELS_FETCH', 'AUTOUPDATE', 'LSP_DOWNLOAD', 'DEFAULT_PLUGINS'];
  return {
    files: { [`.config/${name}/${name}.json`]: config },
    env: {
      ...Object.fromEntries(off.map((each) => [`${name.toUpperCase()}_DISABLE_${each}`, '1'])),
      // At every start it would install its kit for plugins.
      npm_config_offline: 'true',
    },
  };
}

/** For each CLI: where its program is, and the files and variables that a user would set. */
const CLIS = {
  claude: {
    programs: native('node_modules/@anthropic-ai/claude-code', 'claude'),
    setUp: ({ url, home, retries }) => ({
      env: {
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: 'dummy',
        CLAUDE_CODE_MAX_RETRIES: String(retries),
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
        CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
        CLAUDE_CODE_TMPDIR: home,
        DISABLE_AUTOUPDATER: '1',
        DISABLE_ERROR_REPORTING: '1',
        DISABLE_TELEMETRY: '1',
      },
    }),
  },
  codex: {
    programs: ['node_modules/@openai/codex/bin/codex.js'],
    setUp: ({ url, retries }) => ({
      files: { '.codex/config.toml': codexConfig(url, retries) },
      env: { SCRIPTED_MODEL_KEY: 'dummy' },
    }),
  },
  gemini: {
    programs: ['node_modules/@google/gemini-cli/bundle/gemini.js'],
    setUp: ({ url, retries }) => ({
      files: {
        '.gemini/settings.json': {
          ...NO_CALLS_HOME,
          general: { ...NO_CALLS_HOME.general, maxAttempts: retries + 1 },
          security: { auth: { selectedType: 'gemini-api-key' } },
          model: { name: 'gemini-2.5-pro' },
        },
      },
      env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'dummy', GEMINI_CLI_NO_RELAUNCH: 'true' },
    }),
  },
  opencode: {
    programs: native('node_modules/opencode', 'bin/opencode'),
    setUp: ({ url }) => opencodeLike('opencode', url),
  },
  qwen: {
    programs: ['more/node_modules/.bin/qwen'],
    setUp: ({ url }) => ({
      files: {
        '.qwen/settings.json': { ...NO_CALLS_HOME, security: { auth: { selectedType: 'openai' } } },
      },
      env: {
        OPENAI_BASE_URL: `${url}/v1`,
        OPENAI_API_KEY: 'dummy',
        OPENAI_MODEL: 'qwen3-coder-plus',
      },
    }),
  },
  kilo: {
    programs: native('more/node_modules/@kilocode/cli', 'bin/kilo'),
    setUp({ url }) {
      const { files, env } = opencodeLike('kilo', url);
      const quiet = { KILO_DISABLE_SESSION_INGEST: '1', KILO_DISABLE_PRESENCE: '1' };
      // Left by its first start, which rewrites its config and so cannot be in the sandbox.
      files['.config/kilo/.bash-permission-migrated'] = '';
      return { files, env: { ...env, ...quiet, KILO_TELEMETRY_LEVEL: 'off' } };
    },
  },
  copilot: {
    programs: native('more/node_modules/@github/copilot', 'copilot'),
    setUp: ({ url }) => ({
      files: { '.copilot/config.json': {} },
      env: {
        COPILOT_OFFLINE: 'true',
        COPILOT_AUTO_UPDATE: 'false',
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
        COPILOT_PROVIDER_API_KEY: 'dummy',
        COPILOT_MODEL: 'gpt-5.4',
      },
    }),
  },
};

export const REAL_CLIS = Object.keys(CLIS);

/** With these variables, whatever a CLI would still fetch ends in `model.refused`. */
export const fencedIn = (model) => ({ HTTPS_PROXY: model.url, NO_PROXY: '127.0.0.1,localhost' });

/**
 * Points the pinned `clis` at a scripted model, and at nothing else. `env` is all that they need
 * but PATH, which must hold `binDir` and node. Those that can be told so do not retry a failed
 * request unless `retries` says so.
 */
export async function realCliEnvironment({ home, model, retries = 0, clis = ['claude', 'codex'] }) {
  const binDir = join(home, 'agent-clis');
  await rm(binDir, { recursive: true, force: true });
  await mkdir(binDir, { recursive: true });
  const env = { HOME: home };
  for (const name of clis) {
    const program = CLIS[name].programs.map((path) => join(PINNED, path)).find(existsSync);
    if (!program) throw new Error(`The pinned ${name} is missing. Run the test with npm test.`);
    await symlink(await realpath(program), join(binDir, name));

    const { files = {}, env: own } = CLIS[name].setUp({ url: model.url, home, retries });
    Object.assign(env, own);
    for (const [path, content] of Object.entries(files)) {
      await mkdir(dirname(join(home, path)), { recursive: true });
      const text = typeof content === 'string' ? content : JSON.stringify(content);
      await writeFile(join(home, path), text);
    }
  }
  return { env, binDir };
}
