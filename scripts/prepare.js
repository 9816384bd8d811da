// What `npm start` and `npm test` share. It runs before anything is installed: Node built-ins only.
import { spawnSync } from 'node:child_process';
import { existsSync, lstatSync, readFileSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

export function fail(message) {
  console.error(`Error: ${message}`);
  process.exit(1);
}

/** Its output goes to stderr, since stdout belongs to the command that was asked for. */
function runStep(program, args, cwd) {
  const { status, error } = spawnSync(program, args, { cwd, stdio: ['ignore', 2, 2] });
  if (status === 0) return;
  const cause = error?.message ?? 'see above';
  fail(`${[program, ...args].join(' ')} failed in ${cwd} (${cause}). Mend that, and try again.`);
}

const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

function isInstalled(folder) {
  const modules = join(folder, 'node_modules');
  // Other checkouts share a linked folder, and npm ci would empty it.
  if (lstatSync(modules, { throwIfNoEntry: false })?.isSymbolicLink()) return true;
  // npm writes this file last, so an interrupted install has none.
  const receipt = statSync(join(modules, '.package-lock.json'), { throwIfNoEntry: false });
  const tools = Object.keys(manifestIn(folder).devDependencies ?? {});
  return (
    receipt?.mtimeMs >= statSync(join(folder, 'package-lock.json')).mtimeMs &&
    tools.every((name) => existsSync(join(modules, name)))
  );
}

export function install(folder) {
  if (isInstalled(folder)) return;
  console.error(`Installing the dependencies of ${manifestIn(folder).name}.`);
  const flags = ['--include=dev', '--include=optional', '--ignore-scripts', '--loglevel=error'];
  runStep('npm', ['ci', ...flags, '--no-audit', '--no-fund'], folder);
}

export function installAndBuild() {
  const oldest = manifestIn(ROOT).engines.node.replace('>=', '');
  if (process.versions.node.localeCompare(oldest, 'en', { numeric: true }) < 0) {
    fail(`Liza needs Node ${oldest} or later, and this is ${process.versions.node}. Upgrade Node.`);
  }
  install(ROOT);
  runStep(process.execPath, [join(ROOT, 'scripts/build.js')], ROOT);
}

const SET_FOR_THIS_PACKAGE =
  /^(INIT_CWD|npm_(package_.*|lifecycle_.*|command|config_(local_prefix|loglevel|omit_lockfile.*)))$/;

/**
 * Goes back to the folder and environment in which the person typed the command. Otherwise the
 * checks of their project would find this package's tools and npm settings.
 */
export function leaveNpm() {
  const { env } = process;
  if (!env.npm_lifecycle_event) return;
  process.chdir((env.PWD = env.INIT_CWD ?? process.cwd()));
  const path = env.PATH.split(delimiter);
  const lastOfNpms = path.findIndex((folder) => folder.endsWith('node-gyp-bin'));
  env.PATH = path.slice(lastOfNpms + 1).join(delimiter);
  for (const name of Object.keys(env)) if (SET_FOR_THIS_PACKAGE.test(name)) delete env[name];
}
