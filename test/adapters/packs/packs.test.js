import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { assertNoClashes } from '#dist/adapters/packs/clashes.js';
import { fetchPack } from '#dist/adapters/packs/packs.js';
import { renewPairingSkills } from '#dist/cli/features/setup/pairing-skills.js';
import { packFolder } from '#dist/adapters/system/places.js';
import { builtInPipeline } from '#dist/adapters/project/user-config.js';
import { withPack } from '#dist/domain/input/config/edit.js';
import { renderConfig } from '#dist/domain/input/config/template.js';
import { parseConfig } from '#dist/domain/input/config/config.js';
import { parsePipeline } from '#dist/domain/input/pipeline/pipeline.js';
import { createGates } from '#support/gates.js';
import { createRepository } from '#support/repository.js';
import { EXAMPLE_PACK, manifest, skill, writeFolder } from '#support/packs.js';
import { refusalOf } from '#support/refusal.js';
import { enterThrowawayHome } from '#support/throwaway-home.js';

describe('a pack', () => {
  let home;
  let made = 0;
  before(async () => (home = await enterThrowawayHome()));
  after(() => home.remove());

  const packAt = async (source) => (await fetchPack(home.root, { source })).pack;
  const packOf = async (fields, files) =>
    packAt(await writeFolder(home.path(`pack-${(made += 1)}`), { ...manifest(fields), ...files }));
  const file = { file: 'a' };

  it('is refused with the cause when its manifest or a file is at fault', async () => {
    const pair = await builtInPipeline();
    const faults = [
      [{ format: 2, hooks: {} }, {}, /liza-pack.yaml:1: format 2 is newer .* Upgrade Liza/],
      [{ format: undefined }, {}, /format is missing/],
      [{ gate: {} }, {}, /:3: gate is not a known key. Did you mean "gates"/],
      [{ prompts: { coder: { file: '../a' } } }, {}, /no path inside the pack/],
      [{ prompts: { coder: file } }, {}, /It has no file a,/],
      [{ prompts: { coder: file } }, { a: 'x'.repeat(2049) }, /: a is larger than 2048 bytes/],
      [{ skills: { b: {} } }, { 'skills/b/SKILL.md': '# B' }, /must start with "name: b"/],
      [{ gates: { a: { run: 'true\u001b[8m; false' } } }, {}, /cannot be seen/],
      [
        { gates: { a: { timeout: '1s' } } },
        {},
        /gates.a.run is missing. Give a command, or a module/,
      ],
      [{ gates: { a: { run: 'true', module: 'a' } } }, {}, /Keep one of them/],
      [{ gates: { a: { module: '$(x).mjs' } } }, {}, /may hold only letters/],
      [{ gates: { a: { module: 'a.mjs' } } }, {}, /no file a.mjs/],
      [{ pipelines: { p: file } }, { a: 'pipeline: {}' }, /a:1: pipeline.roles is missing/],
      [
        { pipelines: { p: file } },
        { a: pair.replace('type: doer', 'type: doer\n      prompt-file: x') },
        /gives coder a prompt-file/,
      ],
      [
        { additions: { p: file } },
        { a: 'pipeline: { roles: { coder: { type: doer } } }' },
        /Both the built-in pipeline pair and a define "coder" under roles/,
      ],
    ];
    for (const [fields, files, message] of faults)
      await assert.rejects(packOf(fields, files), message);
  });

  it('reads the same when saved on Windows', async () => {
    const saved = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
    const files = {
      ...manifest({ roles: { r: file }, skills: { s: {} } }),
      ...skill('s'),
      a: 'A\nB\n',
    };
    const entries = Object.entries(files).map(([path, text]) => [path, saved(text)]);
    const { roles, skills } = await packOf({}, Object.fromEntries(entries));
    assert.deepEqual({ roles, skills }, { roles: { r: 'A\nB' }, skills: { s: [] } });
  });

  it('brings pipelines and additions that mix with the built-in ones', async () => {
    const own = await packOf({ pipelines: { mine: file } }, { a: await builtInPipeline() });
    const packs = [own, await packAt(EXAMPLE_PACK)];
    for (const name of ['mine', 'full']) {
      const text = await builtInPipeline(name, ['release-notes', 'sprint-analyzer'], packs);
      const { roles } = parsePipeline(text, name);
      assert.ok(roles.coder && roles['release-writer'] && roles['sprint-analyzer']);
    }
    await assert.rejects(builtInPipeline('mime', [], packs), /Did you mean "mine"/);
  });

  it('may take no name that is in use, and the error names both sides', async () => {
    const root = await writeFolder(home.path('project'), {});
    await writeFolder(join(root, '.claude'), skill('ours'));
    const pipeline = { roles: { poet: { 'prompt-file': 'poet.md' }, 'release-writer': {} } };
    const own = { root, pipeline, checks: [{ name: 'lint' }] };
    const example = await packAt(EXAMPLE_PACK);
    await renewPairingSkills(root, [example], ['claude']);
    await assertNoClashes([example], own);

    const none = { name: 'tidy', roles: {}, skills: {}, pipelines: {}, additions: {}, gates: [] };
    const clashes = [
      ['role', 'Coder', 'a built-in role'],
      ['role', 'poet', 'your own role, which has a prompt-file in .liza/pipeline.yaml'],
      ['role', 'release-writer', 'one in the pack changelog'],
      ['skill', 'debugging', 'a built-in skill'],
      ['skill', 'ours', `your own skill in ${root}/.claude/skills`],
      ['skill', 'changelog-entry', 'one in the pack changelog'],
      ['pipeline', 'full', 'a built-in pipeline'],
      ['addition', 'security-audit', 'a built-in addition'],
      ['gate', 'tdd', 'a built-in gate'],
      ['gate', 'lint', "one of the project's checks"],
      ['gate', 'changelog', 'one in the pack changelog'],
    ];
    for (const [kind, name, owner] of clashes) {
      const pack = { ...none, [`${kind}s`]: kind === 'gate' ? [{ name }] : { [name]: '' } };
      await assert.rejects(assertNoClashes([example, pack], own), ({ message }) =>
        message.startsWith(`The ${kind} "${name}" of the pack tidy has the name of ${owner}.`),
      );
    }
  });

  it("lends its skills to pairing unseen by git, and never removes the person's work", async () => {
    const { root, git } = await createRepository({
      files: { '.claude/skills/ours/SKILL.md': 'Ours' },
      parent: home.root,
    });
    const skills = { skills: { a: {}, b: {} } };
    const files = { ...skill('a'), ...skill('b') };
    const renew = (...packs) => renewPairingSkills(root, packs, ['claude', 'codex']);
    const names = () => ['.claude', '.agents'].map((cli) => readdirSync(join(root, cli, 'skills')));
    await renew(await packOf(skills, files));
    await renew(await packOf(skills, { ...files, 'skills/a/more.md': 'More' }));
    assert.equal(readFileSync(join(root, '.agents/skills/a/more.md'), 'utf8'), 'More');
    assert.equal(await git('status', '--porcelain'), '');

    await writeFolder(root, { '.claude/skills/b/notes.md': 'Mine' });
    assert.deepEqual(await renew(), [
      'Kept .claude/skills/b, which you edited. It is out of date.',
    ]);
    assert.deepEqual(names(), [['b', 'ours'], []]);
  });

  it("is recorded and taken out with the config's comments kept", () => {
    const digest = `sha256:${'0'.repeat(64)}`;
    const entry = { source: 'npm:@a/b@^1', pin: '1.0.0', digest };
    const usual = renderConfig({
      baseBranch: 'main',
      integrationBranch: 'next',
      detected: { setup: [], checks: [] },
    });
    assert.equal(withPack(withPack(usual, 'b', entry), 'b'), usual);
    for (const text of ['', '# Ours\n', 'packs:\n', 'max_agents: 1\n# Ours\npacks: {}\n', usual]) {
      const added = withPack(text, 'b', entry);
      assert.deepEqual(parseConfig(added, 'config').packs, { b: entry });
      assert.match(added, /^ {4}pin: 1.0.0$/m);
      assert.equal(withPack(added, 'b').includes('# Ours'), text.includes('# Ours'));
    }
    const noted = withPack('', 'b', entry).replace('^1', '^1 # Why');
    assert.equal(
      withPack(noted, 'b', { source: './b', digest }),
      `packs:\n  b:\n    source: ./b # Why\n    digest: ${digest}\n`,
    );
    const loose = () => parseConfig(noted.replace('1.0.0', '--force'), 'config');
    assert.match(refusalOf(loose, 'config'), /:4: packs.b.pin must be an exact version/);
  });

  it('runs the gates that apply, each with a deadline and a receipt', async () => {
    const gates = await createGates({ files: { 'old.md': 'Old' } });
    const submit = async (declared, files) => {
      gates.settings.packs = [await packOf({ gates: declared }, files)];
      return gates.submit({ 'old.md': null, 'a b.md': 'New' });
    };
    try {
      const facts = 'echo $LIZA_TASK $LIZA_PAIR $LIZA_BASE_COMMIT $LIZA_COMMIT; cat a*; exit 1';
      const { outcome, report, receipts, submission } = await submit(
        {
          facts: { run: `tr '\\0' , <"$LIZA_CHANGED_FILES"; . "$LIZA_PACK_DIR/facts"` },
          typed: { module: 'typed.mjs' },
          content: { module: 'content.mjs' },
          slow: { run: 'sleep 600', timeout: '200ms' },
          advice: { run: 'echo Hint; false', advisory: true, paths: '*.md' },
          elsewhere: { run: 'false', paths: 'src' },
          planners: { run: 'false', pairs: 'code-planning-pair' },
        },
        {
          facts,
          'typed.mjs': `export default { judge: async ({ files, task }) => [{ path: files[0], message: task + files.length }] };`,
          'content.mjs': 'export default { judge: () => [] };',
        },
      );
      assert.equal(outcome, 'shut');
      assert.ok(
        report.includes(`a b.md,old.md,task coding-pair ${gates.base} ${submission.commit}\nNew`),
        report,
      );
      assert.match(report, /pack, tidy: Gate "slow" \(sleep 600\) timed out/);
      assert.match(report, /^a b\.md: task2$/m);
      assert.doesNotMatch(report, /Hint/);
      assert.deepEqual(
        receipts
          .filter(({ gate }) => gate === 'pack')
          .map(({ name, outcome }) => `${name} ${outcome}`),
        ['facts failed', 'typed failed', 'content passed', 'slow failed', 'advice failed'],
      );

      await assert.rejects(submit({ a: { run: 'no-such-linter' } }), /program that cannot be run/);
      await assert.rejects(
        submit({ a: { module: 'a.mjs' } }, { 'a.mjs': 'export default { judge() {} };' }),
        /must answer a list of findings/,
      );
      await writeFolder(packFolder(gates.settings.packs[0]), { more: '' });
      await assert.rejects(gates.submit({ 'b.md': 'New' }), /copy of the pack tidy .* has changed/);
    } finally {
      await gates.remove();
    }
  });
});
