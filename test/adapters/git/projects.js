import { existsSync } from 'node:fs';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { Git } from '#dist/adapters/git/git.js';
import { planSync } from '#dist/adapters/git/sync.js';
import { ensureWorktree } from '#dist/adapters/worktrees/worktrees.js';
import { createRepository } from '#support/repository.js';

/** A folder as an agent uses it: plain files and plain git. */
export function folderAt(path) {
  const run = (args, options) =>
    execa('git', args, { cwd: path, stdin: 'ignore', env: IDENTITY, ...options });
  const git = async (...args) => (await run(args)).stdout.trim();
  async function write(files) {
    for (const [file, content] of Object.entries(files)) {
      await mkdir(dirname(join(path, file)), { recursive: true });
      if (content === null) await rm(join(path, file), { recursive: true, force: true });
      else await writeFile(join(path, file), content);
    }
  }
  return {
    path,
    git,
    write,
    /** For a command that stops on a conflict. */
    attempt: (...args) => run(args, { reject: false }),
    read: (file) => readFile(join(path, file), 'utf8').catch(() => undefined),
    async commit(files, message = 'Work') {
      await write(files);
      await git('add', '--all');
      await git('commit', '--quiet', '--message', message);
      return git('rev-parse', 'HEAD');
    },
  };
}

const IDENTITY = {
  GIT_AUTHOR_NAME: 'Doer',
  GIT_AUTHOR_EMAIL: 'doer@example.com',
  GIT_COMMITTER_NAME: 'Doer',
  GIT_COMMITTER_EMAIL: 'doer@example.com',
};

/** Call inside `describe`: gives a maker of repositories that are removed after each test. */
export function useProjects() {
  const made = [];
  afterEach(() => Promise.all(made.splice(0).map((repo) => repo.remove())));

  return async function project(files = { 'a.txt': 'a\n', 'src/b.txt': 'b\n' }) {
    const repo = await createRepository({ files, name: 'my répo' });
    made.push(repo);
    await repo.write({ '.git/info/exclude': '/.worktrees/\n' });
    const git = new Git(repo.root);
    const outside = (name) => join(dirname(repo.root), name);

    async function task(id = 'one', options = {}) {
      const tree = {
        path: join(repo.root, '.worktrees', id),
        branch: `task/${id}`,
        exclude: [],
        junkFolders: ['node_modules', 'build'],
        ...options,
      };
      await ensureWorktree(git, { ...tree, commit: 'main' });
      return { tree, doer: folderAt(tree.path) };
    }

    async function addSubmodule(path = 'lib é') {
      const library = await createRepository({
        parent: outside('.'),
        name: 'library',
        files: { 'lib.txt': 'v1\n' },
      });
      await repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.root, path);
      await repo.git('commit', '--message', 'Add the library');
      return { library, inUsers: folderAt(join(repo.root, path)) };
    }

    function note(commit, cause) {
      const text = JSON.stringify({ format: 1, ...cause, checked: { receipts: [] } });
      return repo.git('notes', '--ref=liza', 'add', '-f', '-m', text, commit);
    }

    /** Merges a task into integration as the queue does: a commit for each set of changes. */
    async function mergeTask(id, ...changes) {
      const queue = folderAt(outside('queue'));
      if (!existsSync(queue.path)) await repo.git('worktree', 'add', '--detach', queue.path);
      const tip = (await git.tipOf('integration')) ?? (await git.tipOf('main'));
      await queue.git('checkout', '--detach', tip);
      for (const files of changes) await queue.commit(files, `Work on ${id}`);
      const message = `Merge ${id}\n\nLiza-Task: ${id}`;
      const parents = ['-p', tip, '-p', 'HEAD'];
      const merge = await queue.git('commit-tree', ...parents, '-m', message, 'HEAD^{tree}');
      await note(merge, { kind: 'task', task: id, summary: `Do ${id}`, onto: tip });
      await repo.git('update-ref', 'refs/heads/integration', merge);
      return merge;
    }

    async function revertTask(id, merge) {
      const queue = folderAt(outside('queue'));
      await queue.git('checkout', '--detach', 'integration');
      await queue.git('revert', '--no-commit', '--mainline=1', merge);
      const commit = await queue.commit({}, `Revert ${id}\n\nLiza-Reverts: ${merge}`);
      await note(commit, { kind: 'revert', task: id });
      await repo.git('update-ref', 'refs/heads/integration', commit);
    }

    async function squash(commit = 'integration') {
      await repo.git('merge', '--squash', commit);
      await repo.git('commit', '--message', 'Take the work');
    }

    /** Plans a sync, and moves integration if it is ready. */
    async function sync(lastBase) {
      const [tip, base] = await Promise.all([git.tipOf('integration'), git.tipOf('main')]);
      const names = { baseBranch: 'main', integrationBranch: 'integration' };
      const plan = await planSync(git, { tip, base, lastBase, ...names });
      if (plan.commit) await note(plan.commit, { kind: 'sync', onto: tip });
      if (plan.commit) await repo.git('update-ref', 'refs/heads/integration', plan.commit, tip);
      return plan;
    }

    const filesOf = async (commit) =>
      (await repo.git('ls-tree', '-r', '-z', '--name-only', commit)).split('\0').filter(Boolean);
    const refs = async (prefix) =>
      (await repo.git('for-each-ref', '--format=%(refname)', prefix)).split('\n').filter(Boolean);
    const base = await repo.git('rev-parse', 'HEAD');
    return {
      repo,
      git,
      base,
      outside,
      task,
      addSubmodule,
      mergeTask,
      revertTask,
      squash,
      sync,
      filesOf,
      refs,
    };
  };
}

/** Runs an export of a git module in a process of its own. */
export function inProcess(module, name, root, ...calls) {
  const url = (file) => JSON.stringify(import.meta.resolve(`#dist/adapters/${file}.js`));
  const script = `
    import { Git } from ${url('git/git')};
    import { ${name} } from ${url(module)};
    const [root, calls] = JSON.parse(process.argv[1]);
    await Promise.all(calls.map((args) => ${name}(new Git(root), ...args)));`;
  return execa(process.execPath, [
    '--input-type=module',
    '-e',
    script,
    JSON.stringify([root, calls]),
  ]);
}

/**
 * Runs an export, and kills it with SIGKILL just after its first git command, then in a fresh
 * set-up after its second, and so on until it finishes. `verify` gets each wreck.
 */
export async function killAtEachStep({ setUp, verify }) {
  const realGit = (await execa('sh', ['-c', 'command -v git'])).stdout;
  for (let step = 1; ; step++) {
    const context = await setUp();
    const shim = context.outside('shim');
    await mkdir(shim);
    // Only commands that write are counted: a kill after any other leaves nothing new.
    const script = `#!/bin/sh
      '${realGit}' "$@"; status=$?
      case " $* " in *" add "*|*" read-tree "*|*" update-"*|*" symbolic-ref HEAD "*|*" clean "*)
        echo >> '${shim}/count'
        [ "$(wc -l < '${shim}/count')" -eq ${step} ] && kill -9 $PPID;;
      esac
      exit $status`;
    await writeFile(join(shim, 'git'), script, { mode: 0o755 });

    const path = process.env.PATH;
    process.env.PATH = `${shim}:${path}`;
    const running = context.start();
    process.env.PATH = path;
    const { signal, failed, stderr } = await running.catch((error) => error);
    if (failed && signal !== 'SIGKILL') throw new Error(stderr);
    await verify(context);
    if (!failed) return step;
  }
}
