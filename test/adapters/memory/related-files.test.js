import assert from 'node:assert/strict';
import { Git } from '#dist/adapters/git/git.js';
import { relatedFiles } from '#dist/adapters/memory/related-files.js';
import { createRepository } from '#support/repository.js';

const FILES = {
  'src/cart.js': 'widget',
  'src/money.js': 'export function parsePrice() {}',
  'src/mail.js': 'Sends the invoice reminder to a customer',
  'src/[id].js': 'prix déjà réduit',
  'test/cart.test.js': '',
  'package-lock.json': 'parsePrice',
  'node_modules/cart/cart.js': '',
};

for (const crowd of [20, 1100]) {
  describe(`related files among ${crowd}`, () => {
    let repo, related;
    before(async () => {
      repo = await createRepository({ files: FILES });
      const git = new Git(repo.root);
      const blob = await git.run(['rev-parse', 'HEAD:src/cart.js']);
      const lines = Array.from({ length: crowd }, (_, n) => `100644 ${blob}\tui/widget-${n}.js\n`);
      await git.run(['update-index', '--index-info'], { input: lines.join('') });
      await repo.git('commit', '-m', 'Widgets');
      await repo.write({ 'src/cart.js': 'parsePrice, uncommitted' });
      related = (text, ...files) => relatedFiles(git, 'HEAD', { text, files });
    });
    after(() => repo.remove());

    it('are found by name, identifier and words', async () => {
      assert.deepEqual(await related('Empty the carts'), ['src/cart.js', 'test/cart.test.js']);
      assert.deepEqual(await related('Let parsePrice take commas'), ['src/money.js']);
      assert.deepEqual(await related(`It's wrong to say 'to a customer'`), ['src/mail.js']);
      assert.deepEqual(await related('Tidy widget-7.js.'), ['ui/widget-7.js']);
      assert.deepEqual(await related('Invoice reminders for customers', 'src'), ['src/mail.js']);
      assert.deepEqual(await related('Un prix réduit', 'src'), ['src/[id].js']);
    });

    it('are none where nothing stands out, whatever the words are', async () => {
      for (const text of [
        'Polish the widgets',
        'Greet a customer',
        '--open-files-in-pager .* :(',
      ]) {
        assert.deepEqual(await related(text), [], text);
      }
    });
  });
}
