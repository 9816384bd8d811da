import assert from 'node:assert/strict';
import { mkdtemp, realpath, rm, symlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { ROOT } from '../../scripts/prepare.js';

describe('a script that runs scenarios outside npm test', () => {
  it('gives them a Temporal that their own PATH lacks', async () => {
    const home = await realpath(await mkdtemp(join(tmpdir(), 'liza-')));
    try {
      await symlink(process.env.LIZA_TEMPORAL_BIN, join(home, 'temporal'));
      const story = `import { execFileSync } from 'node:child_process';
        import { scenario } from '#support/scenario.js';
        await scenario({}, ({ env }) =>
          execFileSync(env.LIZA_TEMPORAL_BIN, ['--version'], { env, stdio: 'inherit' }));`;
      const { stdout } = await execa(
        process.execPath,
        ['--import', './scripts/temporal.js', '--input-type=module', '--eval', story],
        { cwd: ROOT, env: { HOME: home, PATH: `${home}:/usr/bin:/bin` }, extendEnv: false },
      );
      assert.match(stdout, /^temporal version /);
    } finally {
      await rm(home, { recursive: true, force: true });
    }
  }).timeout(60_000);
});
