import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { mkdir, mkdtemp, realpath, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import which from 'which';
import { stringify } from 'yaml';
import { processesOf } from './processes.js';
import { eventually } from './eventually.js';
import { createRepository } from './repository.js';
import { temporalIn } from './temporal-binary.js';

export const LIZA = fileURLToPath(new URL('../../bin/liza.js', import.meta.url));

export const WRITE_AND_SUBMIT = 'echo "$LIZA_ITERATION" > "$LIZA_TASK.txt"; submit';

// What a scripted agent can say. Each run logs itself and keeps its prompt.
// In a sandbox a pid means nothing outside, so there the marker of its job stands for it.
const VOCABULARY = `
myself() { kill -0 ${process.pid} 2>/dev/null && echo $$ || env | grep -oE '^LIZA_JOB_[0-9A-F]{24}'; }
submit() {
  liza write-checkpoint "$LIZA_TASK" --intent "Do it" --validation-plan "Check it" "$@"
  liza submit-for-review "$LIZA_TASK"; }
approve() { liza submit-verdict "$LIZA_TASK" APPROVED --review-commit "$LIZA_REVIEW_COMMIT"; }
reject() { liza submit-verdict "$LIZA_TASK" REJECTED --review-commit "$LIZA_REVIEW_COMMIT" --reason "$1"; }
mark() { myself > "$MARKS/$1.new"; mv "$MARKS/$1.new" "$MARKS/$1"; }
marked() { test -e "$MARKS/$1"; }
wait_for() { until marked "$1"; do sleep 0.05; done; }
first_time() { ! marked "$1" && mark "$1"; }
`;
const PROLOGUE = `
prompt=$(mktemp "$MARKS/prompt-XXXXXX"); cat > "$prompt"
echo "$LIZA_TASK $LIZA_ROLE_TYPE $LIZA_ITERATION \${prompt##*/} $(myself)" >> "$MARKS/runs"
`;

const TOOLCHAIN = /(package\.json|\.py|\.toml|go\.mod|Makefile)$/;

export const pidIn = (text) => (text.startsWith('LIZA_JOB_') ? text.trim() : Number(text));

export function worktreeIn(root, task) {
  const { id } = JSON.parse(readFileSync(join(root, '.git/liza/project.json'), 'utf8'));
  return join(dirname(root), `${id}-worktrees`, 'tasks', task);
}

export { eventually };

class World {
  /** Runs the built CLI. Await it for its result, or keep it to signal it. */
  liza = (...args) => this.lizaIn(this.repo.root, ...args);

  lizaIn = (cwd, ...args) =>
    execa(process.execPath, [LIZA, ...args], {
      cwd,
      env: this.env,
      extendEnv: false,
      reject: false,
      all: true,
      stdin: 'ignore',
    });

  /** Runs a command that must end with this status, and gives its JSON result or error. */
  expect = async (status, ...args) => {
    const { exitCode, stdout, all } = await this.liza(...args, '--json');
    assert.equal(exitCode, status, `liza ${args.join(' ')}\n${all}`);
    const { result, error } = JSON.parse(stdout);
    return result ?? error;
  };

  ok = (...args) => this.expect(0, ...args);

  add = async (...tasks) => {
    const list = tasks.map((task) => (typeof task === 'string' ? { id: task } : task));
    const file = join(this.folder, 'tasks.json');
    const whole = list.map((task) => ({ desc: `Do ${task.id}`, done: 'It is done', ...task }));
    await writeFile(file, JSON.stringify(whole));
    return this.ok('add-tasks', '--tasks-file', file);
  };

  task = (id) => this.ok('get', id);

  statuses = async () =>
    Object.fromEntries((await this.ok('get', 'tasks')).map(({ id, status }) => [id, status]));

  reaches = (id, status) =>
    eventually(`${id} to be ${status}`, async () => {
      const task = await this.task(id);
      return task.status === status && task;
    });

  /** `doer`, `reviewer` and `tester` are shell scripts in the vocabulary above. */
  script = ({ doer = WRITE_AND_SUBMIT, reviewer = 'approve', tester = 'false' }) =>
    writeFile(
      join(this.folder, 'agent.sh'),
      `${VOCABULARY}${PROLOGUE}if [ "$LIZA_ROLE_TYPE" = doer ]; then\n${doer}\nelif [ "$LIZA_ROLE_TYPE" = tester ]; then\n${tester}\nelse\n${reviewer}\nfi\n`,
    );

  /** The config's `sandbox`, with leave for scripts to use $MARKS and $SAY. */
  sandbox = (written = {}) => {
    if (written === 'off') return written;
    const { allow = {}, ...rest } = typeof written === 'string' ? { mode: written } : written;
    const paths = [this.marks, allow.paths ?? []].flat();
    const read = [this.env.SAY, allow.read ?? []].flat();
    return { ...rest, allow: { ...allow, paths, read } };
  };

  /** Checks and set-up may use the vocabulary too, after `. "$SAY"`. */
  configure = (config) => {
    const agents = {
      agents: { doer: 'script', reviewer: 'script' },
      providers: { script: { command: ['sh', join(this.folder, 'agent.sh')] } },
    };
    const whole = { ...agents, ...this.defaults, ...config, sandbox: this.sandbox(config.sandbox) };
    return this.repo.write({ '.liza/config.yaml': stringify(whole) });
  };

  mark = (name) => writeFile(join(this.marks, name), '');

  isMarked = (name) => existsSync(join(this.marks, name));

  /** Waits until a script has called `mark`, and gives that script's pid. */
  marked = async (name) => {
    await eventually(`the mark ${name}`, () => this.isMarked(name));
    return pidIn(readFileSync(join(this.marks, name), 'utf8'));
  };

  /** Every scripted run so far, oldest first. */
  runs = (role) => {
    const read = (name) => readFileSync(join(this.marks, name), 'utf8');
    const lines = this.isMarked('runs') ? read('runs').trim().split('\n') : [];
    return lines
      .map((line) => line.split(' '))
      .map(([task, type, iteration, prompt, pid]) => ({
        task,
        type,
        iteration: Number(iteration),
        pid: pidIn(pid),
        prompt: read(prompt),
      }))
      .filter(({ type }) => !role || type === role);
  };

  /** How many times the integration branch says that it merged this task. */
  merges = async (id) => {
    const log = await this.repo.git('log', '--format=%(trailers:key=Liza-Task)', 'integration');
    return log.split('\n').filter((line) => line === `Liza-Task: ${id}`).length;
  };

  pidOf = (part) => {
    const name = readdirSync(this.lizaHome).find(
      (file) => file.startsWith(part) && file.endsWith('.pid'),
    );
    return Number(readFileSync(join(this.lizaHome, name), 'utf8'));
  };

  /** The living processes that this scenario started, found by a variable that they inherit. */
  processes = async () => {
    // The server inherits HOME, and not MARKS.
    const found = await Promise.all(
      [`MARKS=${this.marks}`, `HOME=${this.env.HOME}`].map(processesOf),
    );
    return [...new Map(found.flat().map((one) => [one.pid, one])).values()];
  };
}

async function createWorld({ files, branch, name, config = {}, env, ...scripts }) {
  const world = new World();
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'liza-')));
  const [home, marks, bin] = ['home', 'marks', 'bin'].map((part) => join(folder, part));
  await Promise.all([home, marks, bin].map((path) => mkdir(path)));
  // Node's own folder may hold agent CLIs, which no test may find.
  for (const tool of ['node', 'npm', 'npx'])
    await symlink(join(dirname(process.execPath), tool), join(bin, tool));
  const bwrap = !existsSync('/usr/bin/bwrap') && (await which('bwrap', { nothrow: true }));
  if (bwrap) await symlink(bwrap, join(bin, 'bwrap'));
  await writeFile(join(folder, 'vocabulary.sh'), VOCABULARY);
  Object.assign(world, {
    folder,
    home,
    marks,
    bin,
    lizaHome: join(home, '.liza'),
    // A story about something else says, as its user would, that review alone will do.
    defaults: Object.keys(files ?? {}).some((path) => TOOLCHAIN.test(path)) ? {} : { checks: [] },
    repo: await createRepository({ files, branch, name, parent: folder }),
    env: {
      HOME: home,
      PATH: `${bin}:/usr/bin:/bin`,
      GIT_CONFIG_NOSYSTEM: '1',
      LIZA_TEMPORAL_BIN: await temporalIn(folder),
      MARKS: marks,
      SAY: join(folder, 'vocabulary.sh'),
      npm_config_update_notifier: 'false',
      ...env,
    },
  });
  await world.script(scripts);
  if (config) await world.configure(config);
  return world;
}

/**
 * A throwaway repository and HOME, with scripted agents, for the built CLI to work in.
 * `config: null` writes no config at all. Where `files` have no toolchain, the config says
 * `checks: []`, unless it is given `checks: undefined`.
 */
export async function scenario(options, story) {
  const world = await createWorld(options);
  try {
    return await story(world);
  } catch (error) {
    const projects = join(world.lizaHome, 'projects');
    for (const id of existsSync(projects) ? readdirSync(projects) : []) {
      const log = join(projects, id, 'worker.log');
      if (existsSync(log)) console.error(readFileSync(log, 'utf8').slice(-3000));
    }
    throw error;
  } finally {
    await eventually('the scenario to end', async () => {
      const left = await world.processes();
      for (const { kill } of left) kill();
      return !left.length;
    });
    await rm(world.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
