import { lstat, mkdir, mkdtemp, readdir, readFile, readlink } from 'node:fs/promises';
import { realpath, rm, writeFile } from 'node:fs/promises';
import { devNull, tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { execa } from 'execa';

// On the process itself, because the code under test starts git too. The last two settings name
// files that git looks for under HOME even when it reads no global config.
for (const name of Object.keys(process.env)) if (name.startsWith('GIT_')) delete process.env[name];
Object.assign(process.env, { GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' });
const CONFIG = `[user]
\tname = Test User
\temail = user@example.com
[core]
\texcludesFile = ${devNull}
\tattributesFile = ${devNull}
[maintenance]
\tauto = false
`;

const NOT_THE_USERS = ['.git', '.liza', '.worktrees'];
const LIZAS_BRANCH = /^refs\/heads\/(integration[ -]|task\/)/;

async function describeFiles(root, folder = '') {
  const files = {};
  for (const name of await readdir(join(root, folder))) {
    const path = join(folder, name);
    if (NOT_THE_USERS.includes(path)) continue;
    const full = join(root, path);
    const stats = await lstat(full);
    if (stats.isDirectory()) Object.assign(files, await describeFiles(root, path));
    else if (stats.isSymbolicLink()) files[path] = { link: await readlink(full) };
    else files[path] = { mode: stats.mode, bytes: await readFile(full, 'latin1') };
  }
  return files;
}

/** A real repository with one commit, which neither the user's nor the system's config reaches. */
export async function createRepository({
  files = { 'README.md': '# A project\n' },
  branch = 'main',
  name = 'repo',
  parent,
} = {}) {
  const temporary = parent ? undefined : await mkdtemp(join(tmpdir(), 'liza-'));
  await mkdir(join(parent ?? temporary, name), { recursive: true });
  const root = await realpath(join(parent ?? temporary, name));

  const run = (args, options) => execa('git', args, { cwd: root, stdin: 'ignore', ...options });
  const git = async (...args) => (await run(args)).stdout.trim();

  async function write(changes) {
    for (const [path, content] of Object.entries(changes)) {
      const full = join(root, path);
      if (content === null) {
        await rm(full, { recursive: true, force: true });
      } else {
        await mkdir(dirname(full), { recursive: true });
        await writeFile(full, content);
      }
    }
  }

  /** Stages these files alone, so other edits in the checkout stay uncommitted. */
  async function commit(changes, message = 'Change files') {
    await write(changes);
    await git('update-index', '--add', '--remove', '--replace', '--', ...Object.keys(changes));
    await git('commit', '--quiet', '--allow-empty', '--message', message);
    return git('rev-parse', 'HEAD');
  }

  /** The exact text, with its final newline. */
  async function read(ref, path) {
    const options = { reject: false, stripFinalNewline: false };
    const { failed, stdout } = await run(['cat-file', 'blob', `${ref}:${path}`], options);
    return failed ? undefined : stdout;
  }

  async function snapshot() {
    const gitFile = (file, encoding) => readFile(resolve(root, '.git', file), encoding);
    const branches = await git('for-each-ref', '--format=%(refname) %(objectname)', 'refs/heads');
    return {
      files: await describeFiles(root),
      index: await gitFile('index', 'base64'),
      head: [await gitFile('HEAD', 'utf8'), await git('rev-parse', 'HEAD')],
      stash: await git('stash', 'list', '--format=%H'),
      config: await gitFile('config', 'utf8'),
      branches: branches.split('\n').filter((line) => !LIZAS_BRANCH.test(line)),
    };
  }

  const remove = () => rm(temporary ?? root, { recursive: true, force: true, maxRetries: 5 });

  await git('init', '--quiet', `--initial-branch=${branch}`);
  await writeFile(join(root, '.git/config'), CONFIG, { flag: 'a' });
  await commit(files, 'Start the project');
  return { root, git, write, commit, read, snapshot, remove };
}
