import assert from 'node:assert/strict';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { clausesIn } from '#dist/activities/agents/prompts/contract.js';
import { contract } from '#dist/adapters/system/contracts.js';
import { readHouseRules } from '#dist/adapters/project/house-rules.js';
import { createBoard } from '#support/prompts.js';

const FILES = ['CORE.md', 'PAIRING_MODE.md', 'MULTI_AGENT_MODE.md'];

describe('the contract', () => {
  let board, home;
  const realHome = process.env.LIZA_HOME;
  before(async () => {
    board = await createBoard({ 'a.txt': 'a\n' });
    home = process.env.LIZA_HOME = join(board.repo.root, '..', 'liza-home');
    mkdirSync(join(home, 'skills/testing'), { recursive: true });
  });
  after(() => {
    if (realHome === undefined) delete process.env.LIZA_HOME;
    else process.env.LIZA_HOME = realHome;
    return board.repo.remove();
  });

  it('has every rule of the four tiers, each id once, and a canary in each file', () => {
    const ids = FILES.flatMap((file) => [...clausesIn(file).keys()]);
    assert.equal(new Set(ids).size, ids.length);
    const tiers = ['12345', '12345', '1234567', '134'].flatMap((rules, tier) =>
      [...rules].map((rule) => `T${tier}.${rule}`),
    );
    assert.deepEqual(
      ids.filter((id) => /^T\d/.test(id)),
      tiers,
    );
    const canaries = [...FILES, 'AGENT_TOOLS.md', 'GUARDRAILS.md'].map((file) =>
      /^Canary: (\w+)$/m.exec(contract(file)).at(1),
    );
    assert.deepEqual(canaries, ['heron', 'lantern', 'lantern', 'quartz', 'juniper']);
  });

  it('gives each kind of role its own clauses, and none that waits for a person', async () => {
    const task = board.task('a', 'coding-pair');
    const prompts = {
      M2: await board.doer(task),
      M6: await board.reviewer(task),
      M10: await board.agenda('orchestrator', { wake: 'SPRINT_COMPLETE', subject: '1' }),
    };
    const clauses = clausesIn(...FILES);
    for (const [own, prompt] of Object.entries(prompts)) {
      assert.match(prompt, /^You are a Liza agent\./);
      assert.doesNotMatch(prompt, /undefined|\{\{|canary/i);
      const quoted = [...clauses].filter(([, rule]) => prompt.includes(rule)).map(([id]) => id);
      for (const id of ['M1', 'T0.2', 'T0.5']) assert.ok(quoted.includes(id), `${own}: ${id}`);
      assert.deepEqual(
        quoted.filter((id) => id in prompts || /^P\d/.test(id)),
        [own],
      );
    }
  });

  it("quotes a person's guardrails and tools however they were saved, and no template", async () => {
    const { root } = board.repo;
    const template = contract('GUARDRAILS.md');
    writeFileSync(join(root, 'GUARDRAILS.md'), template);
    writeFileSync(join(home, 'AGENT_TOOLS.md'), contract('AGENT_TOOLS.md'));
    assert.deepEqual(await readHouseRules(root), { guardrails: undefined, tools: undefined });

    rmSync(join(root, 'GUARDRAILS.md'));
    const edited = template.replace('## Tier 2', '- Use no {{role}} floats.\n\n## Tier 2');
    writeFileSync(join(root, 'guardrails.md'), `\uFEFF${edited.replaceAll('\n', '\r\n')}`);
    writeFileSync(join(home, 'AGENT_TOOLS.md'), 'Use ast-grep.\n'.repeat(400));
    board.settings.houseRules = await readHouseRules(root);
    assert.deepEqual(board.settings.houseRules, {
      guardrails: '## Tier 1: waived only in so many words\n- Use no {{role}} floats.',
      tools: `Read ${home}/AGENT_TOOLS.md before you start.`,
    });
    for (const ask of [board.doer, board.reviewer])
      assert.match(
        await ask(board.task('a', 'coding-pair')),
        /no \{\{role\}\} floats[^]*AGENT_TOOLS/,
      );
  });

  it("points a role to its skills, and to the person's copy where there is one", async () => {
    writeFileSync(join(home, 'skills/testing/SKILL.md'), 'Mine');
    board.pipeline.roles.coder.skills = ['debugging', 'testing', '../skills/testing'];
    const prompt = await board.doer(board.task('a', 'coding-pair'));
    assert.match(prompt, /contracts\/skills\/debugging\/SKILL\.md$/m);
    assert.ok(prompt.includes(`- ${home}/skills/testing/SKILL.md\n- ../skills/testing, if you`));
  });
});
