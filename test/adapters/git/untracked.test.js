import assert from 'node:assert/strict';
import { chmod, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { copyUsersFiles, untrackedPaths } from '#dist/adapters/worktrees/task-work.js';
import { useProjects } from './projects.js';

describe('untracked files', () => {
  const project = useProjects();

  it('lists what is neither tracked nor ignored, in submodules too', async () => {
    const { git, task, addSubmodule } = await project({ '.gitignore': '*.log', 'src/a': '' });
    await addSubmodule('lib');
    const { doer } = await task();
    await doer.write({
      'src/é *': '',
      'gen/x/y': '',
      'logs/a.log': '',
      'lib/made': '',
      '.git': null,
    });
    assert.deepEqual(await untrackedPaths(git, doer.path), ['gen/', 'src/é *', 'lib/made']);
  });

  it("copies the user's env files, overwrites none, and answers the same twice", async () => {
    const { repo, git, task } = await project({
      '.gitignore': '.env\nnode_modules\n',
      '.env.example': 'tracked',
      'my app/i.js': '',
    });
    const { doer } = await task();
    await repo.write({ '.env': 'root', '.env.local': 'local', '.env.example': 'edited' });
    await repo.write({ 'my app/.env': 'app', 'my app/dev.env': 'dev', 'secrets/.env': 'alone' });
    await repo.write({ 'node_modules/m/.env': '', 'py/.env/bin/python': '', '.envrc': '' });
    await chmod(join(repo.root, '.env'), 0o600);
    await doer.write({ '.env.local': "doer's" });

    const expected = ['.env', '.env.local', 'my app/.env', 'my app/dev.env', 'secrets/.env'];
    assert.deepEqual(await copyUsersFiles(git, doer.path, { envFiles: true }), expected);
    assert.deepEqual(await copyUsersFiles(git, doer.path, { envFiles: true }), expected);
    assert.deepEqual(await Promise.all([...expected, '.env.example'].map(doer.read)), [
      'root',
      "doer's",
      'app',
      'dev',
      'alone',
      'tracked',
    ]);
    assert.equal((await stat(join(doer.path, '.env'))).mode & 0o777, 0o600);
    assert.deepEqual(await untrackedPaths(git, doer.path), ['.env.local', 'my app/dev.env']);
  });
});
