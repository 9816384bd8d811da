import assert from 'node:assert/strict';
import { pinsOf, releases, withSavedProject } from './saved.js';
import { goOn } from './story.js';
import { droppedFrom, surfaceNow } from './surface.js';

for (const release of releases()) {
  describe(`release ${release}`, () => {
    it('has all its commands, flags, keys and exports still', () => {
      const [pinned, now] = [pinsOf(release, 'surface.json'), surfaceNow()];
      assert.deepEqual(droppedFrom(pinned, now), []);
      const broken = {
        ...now,
        'liza run': now['liza run'].filter((fact) => fact !== '--detach'),
        'liza land': undefined,
      };
      assert.deepEqual(droppedFrom(pinned, broken).sort(), ['liza land', 'liza run: --detach']);
    });

    it('left a project that opens whole and goes on, with the same exit statuses and JSON', () =>
      withSavedProject(release, async (world) => {
        assert.deepEqual(await world.statuses(), {
          merged: 'MERGED',
          asks: 'BLOCKED',
          waits: 'DRAFT_CODE',
        });
        assert.equal((await world.task('asks')).blocked_reason.split('\n').length, 200);
        assert.deepEqual(droppedFrom(pinsOf(release, 'answers.json'), await goOn(world)), []);
        assert.equal(
          await world.repo.git('ls-files', '*.txt'),
          'asks.txt\ndraft.txt\nmerged.txt\nmore.txt\nwaits.txt',
        );
        assert.match(world.runs('doer')[0].prompt, /Keep it short/);
        await world.ok('verify');
      }));
  });
}
