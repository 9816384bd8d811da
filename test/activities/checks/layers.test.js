import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { useChecks } from '#support/checks.js';
import { describeSandboxed, plant } from '#support/sandbox.js';

const GENERATE = `echo >> "$MARKS/installs"; mkdir -p node_modules/client
cat schema.txt > node_modules/client/version; ls plugins > node_modules/client/plugins
test ! -e extra.js || touch node_modules/client/extra
mkdir -p ~/.tool; cp schema.txt ~/.tool/version; echo patched >> patched.txt
`;
const FILES = {
  '.gitignore': 'node_modules\n',
  'generate.sh': GENERATE,
  'schema.txt': '1\n',
  'patched.txt': 'plain\n',
  'plugins/a.js': '',
  'src/index.js': '',
};
const SHOW =
  'cd node_modules/client; echo $(cat version plugins ~/.tool/version ../../patched.txt; ls)';
const AS_GENERATED = '1 a.js 1 plain patched plugins version';

for (const [means, isolation] of [
  ['overlays', {}],
  ['copies', { hasOverlays: false }],
]) {
  describeSandboxed(`what set-up made, with ${means}`, () => {
    const world = useChecks();

    it('serves every slot and tree that differs in nothing that it depended on', async () => {
      const { on, installs } = await world.open({
        files: FILES,
        setup: 'sh generate.sh',
        isolation,
      });
      assert.equal(await on({}, SHOW), AS_GENERATED);
      const unrelated = { 'src/index.js': 'changed', 'src/new/b.js': '', 'notes.md': '' };
      assert.equal(await on(unrelated, SHOW, { slot: 2 }), AS_GENERATED);
      assert.equal(installs(), 1);

      assert.equal(
        await on({ 'schema.txt': '2\n' }, SHOW),
        '2 a.js 2 plain patched plugins version',
      );
      assert.match(await on({ 'plugins/b.js': '' }, SHOW), /^1 a.js b.js 1 /);
      assert.match(await on({ 'extra.js': '' }, SHOW), / extra plugins version$/);
      assert.match(await on({ 'patched.txt': 'new\n' }, SHOW), / new patched /);
      assert.equal(await on({ 'src/c.js': '' }, SHOW), AS_GENERATED);
      assert.equal(installs(), 5);
    });

    it('is as it was left, whatever an earlier check or a rejected set-up did', async () => {
      const { on, home } = await world.open({ files: FILES, setup: 'sh generate.sh', isolation });
      await plant(home.root, { '.npm/_cacache/package': 'sound\n' });
      await on({}, 'true');
      const spoil = `echo spoilt | tee node_modules/client/version node_modules/client/more ~/.tool/version
        echo spoilt | tee ~/.npm/_cacache/package ~/left /tmp/left; rm node_modules/client/plugins`;
      await on({ 'src/a.js': '' }, spoil);
      await on({ 'generate.sh': `${GENERATE}${spoil}\ntouch -a -d @0 generate.sh` }, 'true');
      const traces = 'grep -rs spoilt ~/.npm ~/left /tmp/left || true';
      assert.equal(await on({ 'src/b.js': '' }, `${SHOW}; ${traces}`), AS_GENERATED);
      assert.equal(readFileSync(home.path('.npm/_cacache/package'), 'utf8'), 'sound\n');
    });

    it('can be removed by a check, and leads to the checkout in use if it holds a path', async () => {
      const setup = 'echo >> "$MARKS/installs"; mkdir dist; pwd > dist/origin';
      const { on, installs, settings } = await world.open({ files: FILES, setup, isolation });
      const check = 'cat "$(cat dist/origin)/src/a.js" && rm -r dist && mkdir dist';
      for (const [at, slot] of [1, 2, 1].entries())
        assert.equal(await on({ 'src/a.js': String(at) }, check, { slot }), String(at));
      // As when the config shows a folder that the other checkouts lie in.
      settings.config.sandboxRules.allow.read = ['~'];
      assert.equal(await on({ 'src/a.js': 'shown' }, check, { slot: 2 }), 'shown');
      assert.equal(installs(), 1);
    });

    it("has the packages that the base fetched, and makes no folder in the user's home", async () => {
      const setup =
        'cat schema.txt > ~/.npm/_cacache/"$(cat schema.txt)"; ls ~/.npm/_cacache > seen';
      const { on, home } = await world.open({ files: FILES, setup, isolation });
      await on({}, 'true');
      await on({ 'schema.txt': 'rejected' }, 'true');
      assert.equal(await on({ 'schema.txt': '2' }, 'echo $(cat seen)'), '1 2');
      assert.deepEqual(readdirSync(home.root).sort(), ['liza', 'marks']);
    });
  });
}

describe('what set-up made, with no sandbox', () => {
  const world = useChecks();

  for (const [how, script, added] of [
    ['a list', 'for n in $(cat names); do test ! -f $n.js || echo found; done', 'late.js'],
    ['a folder', 'test ! -f "src/$(echo x | tr x y).js" || echo found', 'src/y.js'],
    ['the manifest', `test ! -f "$(cut -d '"' -f 4 package.json).js" || echo found`, 'shop.js'],
  ]) {
    it(`is made again for a new file whose name it works out from ${how}`, async () => {
      const files = { 'look.sh': script, names: 'late', 'package.json': '{"name":"shop"}' };
      const { on } = await world.open({
        files: { ...files, 'src/index.js': '' },
        setup: 'sh look.sh > made',
        config: { sandbox: 'off' },
      });
      assert.equal(await on({}, 'cat made'), '');
      assert.equal(await on({ [added]: '' }, 'cat made'), 'found');
    });
  }

  it('is copied for each round, and made again if it deletes, reads through git or holds a path', async () => {
    const config = { sandbox: 'off' };
    const { on, installs, settings } = await world.open({
      files: FILES,
      setup: 'sh generate.sh',
      config,
    });
    await on({}, 'echo spoilt > node_modules/client/version');
    assert.equal(await on({ 'src/a.js': '' }, SHOW), AS_GENERATED);
    assert.equal(installs(), 1);

    settings.setup = [{ run: 'rm src/index.js' }];
    for (const text of ['1', '2']) assert.equal(await on({ 'src/a.js': text }, 'ls src'), 'a.js');
    settings.setup = [{ run: 'git show HEAD:src/index.js > made' }];
    for (const text of ['1', '2'])
      assert.equal(await on({ 'src/index.js': text }, 'cat made'), text);
    settings.setup = [{ run: 'pwd > origin' }];
    for (const slot of [1, 2])
      assert.match(
        await on({ 'src/a.js': `${slot}` }, 'cat origin', { slot }),
        RegExp(`-${slot}$`),
      );
  });
});

describeSandboxed('a sandbox that fails to start', () => {
  const world = useChecks();

  it('is a fault for a person, and no verdict on the work', async () => {
    const { on, home, settings } = await world.open({ files: FILES });
    settings.isolation.program = await home.shellScript(
      'bwrap',
      'echo "bwrap: No room" >&2; exit 1',
    );
    await assert.rejects(on({ 'a.js': '' }, 'true'), /The sandbox failed \(bwrap: No room\)/);
  });
});
