import { existsSync } from 'node:fs';
import { mkdir, realpath, rm, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const PACKAGES = fileURLToPath(new URL('../clis/node_modules', import.meta.url));
const CLAUDE = `@anthropic-ai/claude-code-${process.platform}-${process.arch}`;

// claude's own `bin` entry is a placeholder until its postinstall script has run.
const CANDIDATES = {
  claude: [`${CLAUDE}/claude`, `${CLAUDE}-musl/claude`],
  codex: ['@openai/codex/bin/codex.js'],
};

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

/**
 * Points the pinned claude and codex at a scripted model, and at nothing else. `env` is all that
 * they need but PATH, which must hold `binDir` and, for codex, node. They do not retry a failed
 * request unless `retries` says so.
 */
export async function realCliEnvironment({ home, model, retries = 0 }) {
  const binDir = join(home, 'agent-clis');
  await rm(binDir, { recursive: true, force: true });
  await mkdir(binDir, { recursive: true });
  for (const [name, paths] of Object.entries(CANDIDATES)) {
    const program = paths.map((path) => join(PACKAGES, path)).find(existsSync);
    if (!program) throw new Error(`The pinned ${name} is missing. Run npm ci in test/clis.`);
    await symlink(await realpath(program), join(binDir, name));
  }

  await mkdir(join(home, '.codex'), { recursive: true });
  await writeFile(join(home, '.codex/config.toml'), codexConfig(model.url, retries));

  const env = {
    HOME: home,
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: 'dummy',
    CLAUDE_CODE_MAX_RETRIES: String(retries),
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
    CLAUDE_CODE_TMPDIR: home,
    DISABLE_AUTOUPDATER: '1',
    DISABLE_ERROR_REPORTING: '1',
    DISABLE_TELEMETRY: '1',
    SCRIPTED_MODEL_KEY: 'dummy',
  };
  return { env, binDir };
}
