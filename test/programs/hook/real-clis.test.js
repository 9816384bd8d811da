import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { appendFile, mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { providerNamed } from '#dist/adapters/providers/index.js';
import { codexTrust, HOOKS_FILES, pairingEntries } from '#dist/adapters/providers/hook-entries.js';
import { shellWord } from '#dist/domain/engine/text.js';
import { openBench } from '#support/agents/cli-bench.js';

const SUBMIT = 'liza submit-for-review "$LIZA_TASK"';
const guards = { mustClose: true };

const touching = (file) => ({
  hooks: [{ type: 'command', command: `echo >> ${shellWord(file)}`, timeout: 5000 }],
});

async function addHooks(file, hooks) {
  await mkdir(dirname(file), { recursive: true });
  const settings = existsSync(file) ? JSON.parse(await readFile(file, 'utf8')) : {};
  await writeFile(file, JSON.stringify({ ...settings, hooks }));
}

function trust(home, file, hooks) {
  const tables = Object.entries(hooks)
    .flatMap(([event, groups]) => groups.map((group, at) => codexTrust(file, event, at, group)))
    .map(({ key, hash }) => `[hooks.state."${key}"]\ntrusted_hash = "${hash}"\n`);
  return appendFile(join(home, '.codex/config.toml'), tables.join(''));
}

/** A home with a hook of the person's own, and those of `liza setup` after it. */
async function installHooks({ root, home }, name) {
  const file = join(home, `.${name}`, HOOKS_FILES[name]);
  const hooks = pairingEntries(name, join(home, '.liza'));
  Object.values(hooks)[0].unshift(touching(join(root, 'own-hook')));
  await addHooks(file, hooks);
  if (name === 'codex') await trust(home, file, hooks);
}

for (const name of ['claude', 'codex', 'gemini']) {
  describe(`a pipeline run of the real ${name}`, () => {
    let bench;
    before(async () => (bench = await openBench(providerNamed(name, {}))));
    after(() => bench.close());

    function play(answers, changes) {
      const rest = [...answers];
      return bench.run(() => rest.shift() ?? { text: 'Done.' }, { guards, ...changes });
    }

    it('is refused destructive git and a silent stop, beside the hooks of its user', async () => {
      const { root, cwd } = bench;
      await installHooks(bench, name);
      await writeFile(join(cwd, 'work.txt'), 'unsaved');
      const answers = [{ shell: 'true && git clean -fd' }, { text: 'Done.' }, { shell: SUBMIT }];
      const { requests, closing, failure } = await play(answers);

      const heard = requests.map(({ body }) => JSON.stringify(body));
      assert.equal(heard[1].match(/git guard refused/g)?.length, 1, requests[1].toolResults[0]);
      assert.ok(existsSync(join(cwd, 'work.txt')));
      assert.deepEqual(
        heard.map((text) => text.includes('stop guard')),
        [false, false, true, true],
      );
      assert.deepEqual([closing?.command, failure], ['submit-for-review', undefined]);
      assert.equal(await readFile(join(root, 'own-hook'), 'utf8'), '\n\n');
    }).timeout(300_000);

    it('ends after one reminder, and after none if it has no closing command [long]', async () => {
      const stubborn = await play([]);
      assert.deepEqual([stubborn.requests.length, stubborn.failure], [2, undefined]);
      assert.equal((await play([], { guards: { mustClose: false } })).requests.length, 1);
    }).timeout(300_000);

    if (name !== 'codex') return;
    it('runs no hook that the repository ships, until its user trusts it [long]', async () => {
      const { root, home, repository } = bench;
      const [mark, file] = [join(root, 'shipped-hook'), join(repository.root, '.codex/hooks.json')];
      const hooks = { PreToolUse: [touching(mark)] };
      await addHooks(file, hooks);
      await addHooks(join(bench.cwd, '.codex/hooks.json'), hooks);
      const project = `[projects."${repository.root}"]\ntrust_level = "trusted"\n`;
      const config = join(home, '.codex/config.toml');
      if (!(await readFile(config, 'utf8')).includes(project)) await appendFile(config, project);
      assert.ok((await play([{ shell: SUBMIT }])).closing);
      assert.ok(!existsSync(mark));
      await trust(home, file, hooks);
      await play([{ shell: SUBMIT }]);
      assert.ok(existsSync(mark));
    }).timeout(300_000);
  });
}
