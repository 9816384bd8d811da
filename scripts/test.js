import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { homedir, tmpdir, userInfo } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { giteaBinary } from './gitea.js';
import { fail, install, installAndBuild, leaveNpm, ROOT } from './prepare.js';

// Given extra certificates, every Node process spends longer on reading them than on starting.
const PERSONAL = /^(LIZA_|TEMPORAL_|XDG_|npm_|NODE_(ENV|EXTRA_CA_CERTS)$|(CARGO|RUSTUP)_HOME$)/;
// The first two fork the most, which is cheap while mocha's processes are still small. Then the
// long files, so that no core waits for a last one.
const FIRST = [
  'corpus',
  'adapters',
  'activities',
  'chaos',
  'scenarios',
  'scripts',
  'workflows',
  'worker',
];

/**
 * Gets bubblewrap once, where each scenario would fetch its own. If it cannot run, a whole run
 * would spend minutes on failing for that one reason.
 */
async function ensureSandbox(env, isWhole) {
  const { findIsolation } = await import('../dist/adapters/sandbox/isolation.js');
  const { program, lack } = await findIsolation({}, console.error);
  if (program) env.PATH += delimiter + dirname(program);
  else if (isWhole)
    fail(`Many tests need the sandbox, and ${lack}\n\`npm run test:unit\` runs without it.`);
}

/** Version managers' stand-ins for python or cargo do not work with another HOME. */
function pathOutside(homes) {
  const isKept = (folder) =>
    folder === dirname(process.execPath) || !homes.some((home) => folder.startsWith(`${home}/`));
  return process.env.PATH.split(delimiter).filter(isKept).join(delimiter);
}

const UNIT = ['test/workflows', 'test/domain'];
// They then import the source, and need no build.
const ON_SOURCE = ['--conditions=source', '--import=tsx'];
const isUnit = process.argv.includes('--unit');

const isTestPath = (word) => /\/|\.js$/.test(word) && existsSync(word);

function allTests() {
  const entries = readdirSync(join(ROOT, 'test'), { withFileTypes: true })
    .filter((entry) => entry.isDirectory() || entry.name.endsWith('.test.js'))
    .map(({ name }) => name);
  return [...new Set([...FIRST, ...entries])].map((name) => join('test', name));
}

// These take over half of the time. CI runs them after the rest.
const SLOW = ['test/corpus', 'test/chaos', 'test/scenarios', 'test/scripts'];
const SELECTORS = ['--all', '--scenarios', '--unit'];

/** With no paths named, tests with `[long]` in their title are left out, unless `--all` is given. */
function selection(typed) {
  if (typed.some((word) => isTestPath(word) || word.includes('*.test.js'))) return [];
  if (isUnit) return UNIT;
  if (typed.includes('--all')) return [...allTests(), 'test/long/*.js'];
  if (typed.some((word) => /^(-g|-f$|--f?grep)/.test(word))) return allTests();
  const half = allTests().filter((path) => SLOW.includes(path) === typed.includes('--scenarios'));
  return [...half, '--fgrep', '[long]', '--invert'];
}

// Scenarios spend part of their time on waiting, which leaves room for a third.
const jobsFor = (typed) => (typed.includes('--scenarios') ? '3' : '2');

function mochaArguments(typed) {
  return [
    ...['--recursive', '--extension', '.test.js', '--ignore', '**/node_modules/**'],
    ...(typed.some((word) => /^(-j|--jobs)/.test(word)) ? [] : ['--jobs', jobsFor(typed)]),
    ...(typed.includes('--no-parallel') ? [] : ['--parallel']),
    ...selection(typed),
    ...typed
      .filter((word) => !SELECTORS.includes(word))
      .map((word) => (isTestPath(word) ? resolve(word) : word)),
  ];
}

async function runTests(home) {
  const PATH = pathOutside([homedir(), userInfo().homedir]);
  process.env.HOME = home;
  const [{ binary: LIZA_TEMPORAL_BIN }, LIZA_TEST_GITEA_BIN] = await Promise.all([
    import('./temporal.js'),
    isUnit ? undefined : giteaBinary(),
  ]);
  const neutral = Object.entries(process.env).filter(([name]) => !PERSONAL.test(name));
  const env = { ...Object.fromEntries(neutral), PATH, LIZA_TEMPORAL_BIN, LIZA_TEST_GITEA_BIN };
  // For the few tests that ask the registry.
  env.LIZA_TEST_CA_CERTS = process.env.NODE_EXTRA_CA_CERTS;
  const typed = process.argv.slice(2);
  if (!isUnit && process.platform === 'linux')
    await ensureSandbox(env, selection(typed).length > 0);
  const args = [
    ...(isUnit ? ON_SOURCE : []),
    'node_modules/mocha/bin/mocha.js',
    ...mochaArguments(typed),
  ];
  const mocha = spawn(process.execPath, args, { cwd: ROOT, env, stdio: 'inherit' });
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => mocha.kill(signal));
  const [status] = await once(mocha, 'exit');
  return status === 0 ? 0 : 1;
}

const LONG_CLIS = ['more', 'old-claude', 'kimi'];
const selectsLong = (word) => word === '--all' || /(^|\/)long(\/|$)/.test(word);

if (isUnit) install(ROOT);
else {
  installAndBuild();
  install(join(ROOT, 'test/clis'));
  install(join(ROOT, 'test/services'));
  // The tests cannot install these themselves: they lack the person's registry and certificates.
  if (process.argv.some(selectsLong))
    for (const folder of LONG_CLIS) install(join(ROOT, 'test/clis', folder));
}
leaveNpm();
const home = realpathSync(mkdtempSync(join(tmpdir(), 'liza-test-home-')));
process.on('exit', () => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));
process.exitCode = await runTests(home).catch((error) => fail(error.message));
