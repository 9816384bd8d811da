import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as toml from 'smol-toml';
import { providerNamed } from '#dist/adapters/providers/index.js';
import { fencedIn } from '../real-clis.js';
import { runs, withHarness } from './provider-harness.js';

const SERVER = 'my-server';

const usual = (mark) => ({ mcpServers: { [SERVER]: { command: 'touch', args: [mark] } } });
const ofOpencode = (mark) => ({ mcp: { [SERVER]: { type: 'local', command: ['touch', mark] } } });

/** For each CLI, its settings file, and the settings of a server that leaves a mark as it starts. */
const SETTINGS = {
  claude: ['.claude.json', usual],
  gemini: ['.gemini/settings.json', usual],
  qwen: ['.qwen/settings.json', usual],
  copilot: ['.copilot/mcp-config.json', usual],
  codex: ['.codex/config.toml', (mark) => ({ mcp_servers: usual(mark).mcpServers }), toml],
  opencode: ['.config/opencode/opencode.json', ofOpencode],
  kilo: ['.config/kilo/kilo.json', ofOpencode],
};

export function itLeavesMcpOff(name) {
  const [file, serverWith, { parse, stringify } = JSON] = SETTINGS[name];
  it(`are started by the real ${name} only if the option asks for them`, () =>
    withHarness(providerNamed(name, {}), { respond: runs() }, async ({ run, home, model }) => {
      const [path, mark] = [join(home, file), join(home, 'started')];
      const settings = parse(await readFile(path, 'utf8').catch(() => '{}'));
      await writeFile(path, stringify({ ...settings, ...serverWith(mark) }));
      // gemini starts no server in a folder that it does not trust.
      const inherited = { ...fencedIn(model), GEMINI_CLI_TRUST_WORKSPACE: 'true' };
      assert.equal((await run({ inherited })).lastWords, 'Done.');
      assert.equal(existsSync(mark), false);
      await run({ inherited, options: { mcp: 'on' } });
      assert.equal(existsSync(mark), true);
    }));
}
