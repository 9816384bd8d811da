import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { ratesFor } from '#dist/adapters/runs/prices.js';
import { providerNamed } from '#dist/adapters/providers/index.js';
import { plainPrompt } from '#dist/adapters/providers/plain-prompt.js';
import { REAL_CLIS } from '#support/real-clis.js';

const SECRET = 'made-up-4711';
const CLAUDE_LOGIN = {
  '.claude/.credentials.json': { claudeAiOauth: { accessToken: SECRET, subscriptionType: 'max' } },
};
const CODEX_LOGIN = {
  '.codex/auth.json': { OPENAI_API_KEY: null, tokens: { access_token: SECRET } },
};
const GOOGLE_LOGIN = {
  '.gemini/settings.json':
    '\ufeff{\r\n// "selectedType": "vertex-ai"\r\n"security": {"auth": {"selectedType": "oauth-personal"}}}',
};
const loginTo = (cli, vendor, type) => ({
  [`.local/share/${cli}/auth.json`]: { [vendor]: { type, key: SECRET } },
});

describe("a CLI's account", () => {
  let root;
  before(() => (root = mkdtempSync(join(tmpdir(), 'liza-'))));
  after(() => rmSync(root, { recursive: true }));

  function homeWith(files) {
    const HOME = mkdtempSync(join(root, 'home-'));
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(HOME, path)), { recursive: true });
      writeFileSync(join(HOME, path), content.length ? content : JSON.stringify(content));
    }
    return { HOME };
  }

  it('is told from its variables and files, with no secret shown', async () => {
    for (const [cli, expected, files, env] of [
      ['claude', 'unknown', { '.claude.json/folder': 'x', '.claude/settings.json': '{ broken' }],
      ['claude', 'subscription', CLAUDE_LOGIN, { CLAUDE_CODE_USE_BEDROCK: '0' }],
      ['claude', 'api-key', CLAUDE_LOGIN, { ANTHROPIC_API_KEY: SECRET }],
      ['claude', 'api-key', { ...CLAUDE_LOGIN, '.claude/settings.json': { apiKeyHelper: SECRET } }],
      ['claude', 'api-key', { '.claude.json': { primaryApiKey: SECRET } }],
      ['claude', 'subscription', {}, { CLAUDE_CODE_OAUTH_TOKEN: SECRET }],
      ['codex', 'subscription', CODEX_LOGIN, { OPENAI_API_KEY: SECRET }],
      ['codex', 'api-key', CODEX_LOGIN, { CODEX_API_KEY: SECRET }],
      ['codex', 'api-key', { '.codex/auth.json': { OPENAI_API_KEY: SECRET } }],
      ['codex', 'unknown', { ...CODEX_LOGIN, '.codex/config.toml': "model_provider = 'mine'" }],
      ['gemini', 'subscription', GOOGLE_LOGIN, { GEMINI_API_KEY: SECRET }],
      ['gemini', 'api-key', {}, { GEMINI_API_KEY: SECRET }],
      ['gemini', 'unknown', {}],
      ['opencode', 'subscription', loginTo('opencode', 'openai', 'oauth')],
      ['opencode', 'unknown', loginTo('opencode', 'openai', 'oauth'), { GEMINI_API_KEY: SECRET }],
      ['opencode', 'api-key', loginTo('opencode', 'openai', 'api')],
      ['kilo', 'api-key', loginTo('kilo', 'kilo', 'oauth')],
      ['qwen', 'api-key', {}, { OPENAI_API_KEY: SECRET }],
      [
        'qwen',
        'subscription',
        { '.qwen/settings.json': { envKey: 'BAILIAN_CODING_PLAN_API_KEY' } },
      ],
      ['copilot', 'subscription', {}, { GH_TOKEN: SECRET }],
      ['copilot', 'api-key', {}, { COPILOT_PROVIDER_BASE_URL: `https://${SECRET}@models.test` }],
    ]) {
      const { kind, detail } = await providerNamed(cli, {}).billing({ ...homeWith(files), ...env });
      assert.equal(kind, expected, `${cli}: ${detail}`);
      assert.ok(!detail.includes(SECRET), detail);
    }
  });

  it("needs folders in its home, and the host of a server of the person's own", () => {
    const url = `https://${SECRET}@models.test:8443/v1`;
    for (const [cli, files, variables] of [
      ['claude', { '.claude/settings.json': { env: { ANTHROPIC_BASE_URL: url } } }],
      ['codex', { '.codex/config.toml': `[model_providers.mine]\nbase_url = "${url}"` }],
      ['gemini', {}, { GOOGLE_GEMINI_BASE_URL: url, GOOGLE_VERTEX_BASE_URL: 'no URL' }],
      ['opencode', { '.config/opencode/opencode.jsonc': { options: { baseURL: url } } }],
      ['kilo', {}, { KILO_CONFIG_CONTENT: JSON.stringify({ baseURL: url }) }],
      ['qwen', {}, { OPENAI_BASE_URL: url }],
      ['copilot', {}, { COPILOT_PROVIDER_BASE_URL: url }],
    ]) {
      const env = { ...homeWith(files), ...variables };
      const { paths, hosts } = providerNamed(cli, {}).needs(env);
      assert.equal(hosts.at(-1), 'models.test', cli);
      assert.ok(paths.length && paths.every((path) => path.startsWith(`${env.HOME}/.`)), cli);
    }
  });

  it('assumes only a model that has a price', async () => {
    for (const model of REAL_CLIS.flatMap((cli) => providerNamed(cli, {}).assumedModel ?? [])) {
      assert.ok(await ratesFor([model]), model);
    }
  });
});

describe('a prompt for a CLI that acts on some text', () => {
  it('is changed only where it must be, and says how', () => {
    assert.equal(plainPrompt('Fix a/b.'), 'Fix a/b.');
    assert.equal(plainPrompt('/clear'), 'The message follows.\n\n/clear');
    assert.match(plainPrompt('/x @a \\@b'), /^A backslash [^@]*\n\n\/x \\@a \\\\@b$/);
  });
});
