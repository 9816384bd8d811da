import assert from 'node:assert/strict';
import { scenario } from '#support/scenario.js';

describe('liza pipeline', () => {
  it('lists and draws the built-in pipelines and prints the schemas, outside any repository', () =>
    scenario({}, async ({ lizaIn, home }) => {
      const out = async (...args) => (await lizaIn(home, ...args)).stdout;
      assert.match(await out('pipeline', 'list'), /^ {2}full +Epics[^]*^ {2}security-audit +An/m);
      assert.match(
        await out('pipeline', 'show', 'full'),
        /us-writing-pair: us-writer \/ us-reviewer\n +-> architecture-main-pair, by us-to-coding \(manual, many-to-one\)/,
      );
      assert.match(
        await out('pipeline', 'show', 'plan-and-code', '--with=security-audit', '--format=mermaid'),
        /^flowchart TD\n[^]*p0 -\.->\|"code-plan-to-coding[^]*p2 -->\|"security-audit-to-fix.*\| p1$/,
      );
      assert.equal(JSON.parse(await out('pipeline', 'schema')).title, 'Liza pipeline');
      assert.equal(JSON.parse(await out('config', 'schema')).title, 'Liza config');
    }));

  it("checks the project's pipeline, with the line of each error and warning", () =>
    scenario({}, async ({ liza, ok, expect, repo }) => {
      const { stdout: stock } = await liza('pipeline', 'show', 'plan-and-code', '--format=yaml');
      const text = stock
        .replaceAll(/\bcoder\b/g, 'smith')
        .replace('display-name: Coder', 'allowed-operations: [await-verdict, handof]')
        .replace('display-name: Code Planner', 'prompt-file: planner.md')
        .replace('subpipeline.code-planning-pair', 'subpipeline.coding-pair');
      const at = (words, rest) =>
        new RegExp(`^.liza/pipeline.yaml:${text.split(words)[0].split('\n').length}: .*${rest}`);
      await repo.write({ '.liza/pipeline.yaml': text });
      assert.match(
        (await expect(1, 'pipeline', 'check')).message,
        at('planner.md', 'no such file'),
      );

      await repo.write({ 'planner.md': 'Plan.' });
      const { warnings } = await ok('pipeline', 'check');
      assert.equal(warnings.length, 3);
      assert.match(warnings[0], at('smith:', 'has no prompt-file'));
      assert.match(warnings[1], at('handof', 'Did you mean "handoff"'));
      assert.match(warnings[2], at('code-planning-pair:', 'reached by no goal'));
    }));
});
