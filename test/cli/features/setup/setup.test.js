import assert from 'node:assert/strict';
import { appendFileSync, cpSync, existsSync, linkSync, readFileSync } from 'node:fs';
import { readlinkSync, rmSync, writeFileSync } from 'node:fs';
import { carryOut, takeStep } from '#dist/cli/features/setup/carry-out.js';
import { planSetup } from '#dist/cli/features/setup/plan-setup.js';
import { CLI_NAMES } from '#dist/cli/features/setup/targets.js';
import { plant, snapshot } from '#support/snapshot.js';
import { enterThrowawayHome } from '#support/throwaway-home.js';

const THREE = ['claude', 'codex', 'gemini'];
const STAMP = '---\nliza_version: "0.7.0"\n---\n';

const release = (version, skill = 'debugging') => ({
  'release/CORE.md': `Core ${version} in {{home}}\n`,
  'release/PAIRING_MODE.md': `Pairing ${version}\n`,
  'release/MULTI_AGENT_MODE.md': 'Multi\n',
  'release/AGENT_TOOLS.md': 'Tools\n',
  [`release/skills/${skill}/SKILL.md`]: `Skill ${version}\n`,
});

const LIVED_IN = {
  'dotfiles/rules.md': { content: '\ufeffBe brief.\r\nNo final newline', mode: 0o640 },
  'dotfiles/claude.json': { content: '{"env":{"KEY":"hush"},"hooks":{}}', mode: 0o600 },
  '.claude/CLAUDE.md': { link: '../dotfiles/rules.md' },
  '.claude/settings.json': { link: '../dotfiles/claude.json' },
  '.claude/skills/mine/SKILL.md': 'Mine',
  '.codex/skills': { link: '../.claude/skills' },
  '.codex/AGENTS.md': { link: '../dotfiles/rules.md' },
  '.codex/config.toml': '# Mine\r\nmodel = "m"',
  '.codex/hooks.json': '',
  '.gemini/settings.json': '\ufeff{\r\n\t// Why\r\n\t"ui": {} /* so */\r\n}',
  '.gemini/GEMINI.md': '\n',
};

const GO_LIZA = {
  '.liza/CORE.md': `${STAMP}Go core`,
  '.liza/AGENT_TOOLS.md': 'Go tools, edited',
  '.liza/support-docs/a.md': 'Doc',
  '.liza/skills/debugging/SKILL.md': `${STAMP}Go skill`,
  '.liza/skills/feynman/SKILL.md': `${STAMP}Go skill`,
  '.claude/CLAUDE.md': { link: '../.liza/CORE.md' },
  '.claude/skills/debugging': { link: '../../.liza/skills/debugging' },
  '.qwen/skills/feynman': { link: '../../.liza/skills/feynman' },
  'bin/liza': { content: '\x7fELF\0github.com/liza-mas/liza', mode: 0o755 },
};

describe('set-up', () => {
  let home;
  const read = (name) => readFileSync(home.path(name), 'utf8');
  const everything = (options) => snapshot(home.root, options);
  const plan = (request) => planSetup({ source: home.path('release'), ...request });

  async function run(request, take) {
    const setup = await plan(request);
    await carryOut(setup, take);
    return { notes: [...setup.plan.notes].join('\n'), problems: [...setup.plan.problems] };
  }
  const remove = (clis) => run({ remove: true, clis });

  beforeEach(async () => {
    home = await enterThrowawayHome();
    for (const name of Object.keys(process.env)) {
      if (/._(HOME|CONFIG_DIR)$/.test(name)) delete process.env[name];
    }
    process.env.PATH = home.path('bin');
    plant(home.root, release(1));
  });
  afterEach(() => home.remove());

  for (const [kind, files] of Object.entries({ fresh: {}, 'lived-in': LIVED_IN })) {
    it(`changes nothing a second time, and leaves a ${kind} home as it was`, async () => {
      plant(home.root, files);
      const before = everything();
      assert.deepEqual((await run({ clis: CLI_NAMES })).problems, []);
      for (const file of ['.claude/CLAUDE.md', '.codex/AGENTS.md', '.gemini/GEMINI.md']) {
        assert.equal(read(file).split(`Core 1 in ${home.path('.liza')}`).length, 2, file);
      }
      assert.equal(read('.codex/skills/debugging/SKILL.md'), 'Skill 1\n');
      assert.doesNotMatch(read('.liza/setup.json'), /hush/);
      const once = everything({ withTimes: true });
      await run({ clis: CLI_NAMES });
      await run({});
      assert.deepEqual(everything({ withTimes: true }), once);
      await remove();
      assert.deepEqual(everything(), before);
    });
  }

  it("follows the CLIs' variables and settings, and removes without them", async () => {
    plant(home.root, {
      'x/AGENTS.override.md': 'Mine',
      'g/.gemini/settings.json': '{"context":{"fileName":["AGENTS.md"]}}',
    });
    linkSync(home.path('x/AGENTS.override.md'), home.path('twin'));
    const before = everything();
    const places = { CLAUDE_CONFIG_DIR: 'a/b', CODEX_HOME: 'x', GEMINI_CLI_HOME: 'g' };
    for (const [name, path] of Object.entries(places)) process.env[name] = home.path(path);
    process.env.LIZA_HOME = home.path("my liza's/home");
    await run({ clis: THREE });
    for (const file of ['a/b/CLAUDE.md', 'twin', 'g/.gemini/AGENTS.md']) {
      assert.match(read(file), /Core 1/);
    }
    for (const name of Object.keys(places)) delete process.env[name];
    await remove(['codex']);
    assert.equal(read('twin'), 'Mine');
    assert.match(read('a/b/CLAUDE.md'), /Core 1/);
    await remove(['claude', 'gemini']);
    assert.deepEqual(everything(), before);
  });

  it("upgrades what is Liza's, and keeps edits and project data to the end", async () => {
    await run({ clis: ['claude'] });
    for (const file of ['.liza/PAIRING_MODE.md', '.liza/AGENT_TOOLS.md', '.claude/CLAUDE.md']) {
      appendFileSync(home.path(file), 'My line\n');
    }
    plant(home.root, { '.liza/projects/p/worker.log': 'Log' });
    assert.equal((await run({})).notes, '');
    rmSync(home.path('release'), { recursive: true });
    plant(home.root, release(2, 'testing'));

    const { notes } = await run({});
    const newer = '.liza/new/PAIRING_MODE.md';
    assert.equal(notes, `Kept your ~/.liza/PAIRING_MODE.md. Liza's new version is ~/${newer}.`);
    assert.equal(read(newer), 'Pairing 2\n');
    assert.match(read('.claude/CLAUDE.md'), /Core 2[^]*My line/);
    assert.equal(read('.claude/skills/testing/SKILL.md'), 'Skill 2\n');
    assert.doesNotMatch(Object.keys(everything()).join(), /debugging/);

    await remove();
    const left = Object.keys(everything()).filter((path) => path.startsWith('.'));
    assert.deepEqual(left, [
      ...['.claude', '.claude/CLAUDE.md', '.liza', '.liza/AGENT_TOOLS.md', '.liza/PAIRING_MODE.md'],
      ...['.liza/projects', '.liza/projects/p', '.liza/projects/p/worker.log'],
    ]);
    assert.equal(read('.claude/CLAUDE.md'), 'My line\n');
    assert.equal(read('.liza/PAIRING_MODE.md'), 'Pairing 1\nMy line\n');
  });

  it('passes an edited contract on to the CLIs', async () => {
    await run({ clis: ['codex'] });
    appendFileSync(home.path('.liza/CORE.md'), 'My rule\n');
    await run({});
    assert.match(read('.codex/AGENTS.md'), /My rule/);
  });

  it("installs the person's tools file for good, and loses no earlier one", async () => {
    plant(home.root, { 'mine.md': '\ufeffUse rg\r\n', '.liza/AGENT_TOOLS.md': 'Earlier' });
    const before = everything();
    await run({ agentTools: home.path('mine.md') });
    await run({});
    assert.equal(read('.liza/AGENT_TOOLS.md'), 'Use rg\n\nCanary: quartz\n');
    await assert.rejects(run({ agentTools: home.path('gone.md') }), /no file .*gone\.md/);
    await remove();
    assert.deepEqual(everything(), before);
  });

  it("leaves the person's instructions if asked to, and their own skill of the same name", async () => {
    const own = { '.claude/CLAUDE.md': 'Mine', '.codex/AGENTS.md': 'Mine too' };
    plant(home.root, { ...own, '.claude/skills/debugging/SKILL.md': 'My way' });
    await run({ clis: ['claude', 'codex'], existing: 'leave' });
    const { notes } = await run({});
    for (const [file, text] of Object.entries(own)) assert.equal(read(file), text);
    assert.match(read('.claude/rules/liza.md'), /Core 1/);
    assert.equal(read('.claude/skills/debugging/SKILL.md'), 'My way');
    assert.match(notes, /own skills.*debugging[^]*AGENTS\.md as you asked/);
  });

  it('leaves a file that it cannot read, says why, and does the rest', async () => {
    plant(home.root, {
      '.claude/settings.json': '{\n"a": 1,\n}',
      '.claude/CLAUDE.md': { link: 'nowhere' },
      '.codex/config.toml': 'a = = 1',
      '.codex/AGENTS.md': Buffer.from('caf\xe9', 'latin1'),
      '.gemini/settings.json': '{"hooks": []}',
      '.qwen': 'A file',
    });
    const before = everything();
    const problems = (await run({ clis: [...THREE, 'qwen'] })).problems.join('\n');
    for (const cause of [
      /settings\.json as it is: line 3 is not valid JSON/,
      /CLAUDE\.md as it is: it is a link that leads to no file/,
      /config\.toml as it is: line 1 is not valid TOML/,
      /AGENTS\.md as it is: it is not UTF-8/,
      /its hooks is not an object/,
      /~\/\.qwen is not a folder/,
    ]) {
      assert.match(problems, cause);
    }
    assert.match(read('.gemini/GEMINI.md'), /Core 1/);
    await remove();
    assert.deepEqual(everything(), before);
  });

  it('says when a CLI would skip the hooks that it was given', async () => {
    const notesOn = async (claude, codex, gemini) => {
      plant(home.root, {
        '.claude/settings.json': claude,
        '.codex/hooks.json': codex,
        '.gemini/settings.json': gemini,
      });
      return [...(await plan({ clis: THREE })).plan.notes].join('\n');
    };
    assert.equal(await notesOn('\ufeff{"a":"http://b"}', '{}', '{} // Why'), '');
    assert.match(await notesOn('{} // Why', '\ufeff{}', '{}'), /^claude .*comments.*\ncodex .*BOM/);
    const off = ['{"disableAllHooks":true}', '{}', '{"hooksConfig":{"enabled":false}}'];
    assert.match(await notesOn(...off), /^claude .*disableAllHooks.*\ngemini .*hooksConfig/);
  });

  it("writes nothing through the person's own link to the contract", async () => {
    plant(home.root, { '.claude/CLAUDE.md': { link: '../.liza/CORE.md' } });
    for (const clis of [['claude'], []]) assert.deepEqual((await run({ clis })).problems, []);
    assert.equal(read('.claude/CLAUDE.md'), `Core 1 in ${home.path('.liza')}\n`);
  });

  it("clears a killed run's lock and drafts, and yields to a living one", async () => {
    const before = everything();
    plant(home.root, { '.liza/setup.lock/1': '', '.liza/setup.json.liza-draft': '{' });
    await remove();
    assert.deepEqual(everything(), before);

    const late = await plan({ clis: ['codex'] });
    await run({ clis: ['claude'] }, async (step) => {
      await assert.rejects(carryOut(late), /Another liza setup is running/);
      await takeStep(step);
    });
    await assert.rejects(carryOut(late), /ran just now/);
    plant(home.root, { '.claude/CLAUDE.md.liza-draft': 'Half' });
    await remove();
    assert.deepEqual(everything(), before);
  });

  it('finishes a removal once a broken file is mended', async () => {
    const before = everything();
    await run({ clis: ['claude'] });
    const whole = read('.claude/settings.json');
    appendFileSync(home.path('.claude/settings.json'), '}');
    assert.equal((await remove()).problems.length, 1);
    writeFileSync(home.path('.claude/settings.json'), whole);
    await remove();
    assert.deepEqual(everything(), before);
  });

  it('acts on no manifest that is copied, damaged or newer', async () => {
    await run({ clis: ['claude'] });
    cpSync(home.path('.liza'), home.path('copy'), { recursive: true });
    process.env.LIZA_HOME = home.path('copy');
    await assert.rejects(remove(), /was written for/);
    plant(home.root, { 'copy/setup.json': '{"format":2}' });
    await assert.rejects(remove(), /newer Liza/);
    plant(home.root, { 'copy/setup.json': '{' });
    await assert.rejects(remove(), /is damaged/);
  });

  it('moves the Go Liza only when told to, and puts it back', async () => {
    plant(home.root, GO_LIZA);
    const before = everything();
    await assert.rejects(run({ clis: THREE }), /Go Liza is set up in ~\/\.liza.*--move-go-liza/);
    process.env.LIZA_HOME = home.path('other');
    await assert.rejects(run({ clis: THREE }), /Go Liza is set up at ~\/\.claude\/CLAUDE\.md/);
    delete process.env.LIZA_HOME;
    assert.deepEqual(everything(), before);

    await run({ clis: THREE, moveGoLiza: true });
    assert.match(read('.claude/CLAUDE.md'), /^<!-- liza:begin.*\nCore 1/);
    assert.equal(read('.liza/go-liza/AGENT_TOOLS.md'), 'Go tools, edited');
    assert.ok(existsSync(home.path('bin/liza-go')) && !existsSync(home.path('bin/liza')));
    assert.deepEqual((await plan({})).plan.steps, []);

    appendFileSync(home.path('.liza/AGENT_TOOLS.md'), 'My line');
    assert.match((await remove()).problems.join(), /go-liza\/AGENT_TOOLS\.md belongs there/);
    assert.equal(readlinkSync(home.path('.claude/CLAUDE.md')), '../.liza/CORE.md');
    rmSync(home.path('.liza/AGENT_TOOLS.md'));
    await remove();
    assert.deepEqual(everything(), before);
  });

  for (const [where, files, stride] of [
    ['at any step in a lived-in home [long]', LIVED_IN, 1],
    ['at any step of moving the Go Liza [long]', GO_LIZA, 1],
    ['at one step in seven', GO_LIZA, 7],
  ]) {
    it(`can be finished or removed if it is cut off ${where}`, async () => {
      plant(home.root, files);
      const request = { clis: ['claude', 'codex'], moveGoLiza: true };
      const before = everything();
      const steps = (await plan(request)).plan.steps.length;
      await run(request);
      const whole = everything();
      const cutOff = (asked, left) =>
        assert.rejects(
          run(asked, (step) => (left-- ? takeStep(step) : Promise.reject(new Error('Cut')))),
          /Cut/,
        );
      const removals = (await plan({ remove: true })).plan.steps.length;
      await remove();
      for (let at = 0; at < Math.max(steps, removals); at += stride) {
        await cutOff(request, at % steps);
        await remove();
        assert.deepEqual(everything(), before, `removed after ${at} steps`);
        await cutOff(request, at % steps);
        await run(request);
        assert.deepEqual(everything(), whole, `finished after ${at} steps`);
        await cutOff({ remove: true }, at % removals);
        await remove();
        assert.deepEqual(everything(), before, `removal finished after ${at} steps`);
      }
    });
  }
});
