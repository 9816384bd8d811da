import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { execa } from 'execa';
import { enterThrowawayHome } from '#support/throwaway-home.js';

async function answerOf(command, ...args) {
  const { failed, stdout } = await execa(command, args, { reject: false });
  return failed ? undefined : stdout;
}

/**
 * A throwaway HOME in which npm, pytest, go and cargo work offline and share their caches.
 * Its `lacks` names, by language, the runner that this machine does not have.
 */
export async function enterRunnersHome() {
  // Version managers find their programs through HOME, so look before it moves.
  const findPython = 'import sys, pytest; print(sys.executable); print(pytest.__path__[0])';
  const [python, pytest] = (await answerOf('python3', '-c', findPython))?.split('\n') ?? [];
  const rust = (await answerOf('cargo', '-V')) && (await answerOf('rustc', '--print', 'sysroot'));
  const go = await answerOf('go', 'version');
  const isInHome = pytest?.startsWith(join(homedir(), '.local'));

  const home = await enterThrowawayHome();
  const folders = [python && dirname(python), rust && join(rust, 'bin'), process.env.PATH];
  Object.assign(process.env, {
    PATH: folders.filter(Boolean).join(delimiter),
    ...(isInHome && { PYTHONPATH: dirname(pytest) }),
    PYTEST_DISABLE_PLUGIN_AUTOLOAD: '1',
    npm_config_update_notifier: 'false',
    npm_config_cache: home.path('npm'),
    GOCACHE: home.path('go-cache'),
    GOPATH: home.path('go'),
    GOPROXY: 'off',
    GOTOOLCHAIN: 'local',
    CGO_ENABLED: '0',
    CARGO_HOME: home.path('cargo'),
    CARGO_PROFILE_DEV_DEBUG: 'false',
  });
  return {
    ...home,
    lacks: { python: !python && 'pytest', go: !go && 'go', rust: !rust && 'cargo' },
  };
}
