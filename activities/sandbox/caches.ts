import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { rulesFor, type Rule } from './rules.js';
import { ensureExists, homeIn, xdgIn, type Environment } from './user-places.js';

const CACHE_VARIABLE =
  /^(npm_config_(cache|store_dir)|YARN_(CACHE|GLOBAL)_FOLDER|COREPACK_HOME|BUN_INSTALL_CACHE_DIR|DENO_DIR|(PIP|UV|POETRY|COMPOSER)_CACHE_DIR|GO(MOD)?CACHE|CARGO_TARGET_DIR|S?CCACHE_DIR|NUGET_PACKAGES|PLAYWRIGHT_BROWSERS_PATH)$/i;

function npmSetting(env: Environment, key: string): string | undefined {
  const file = join(homeIn(env), '.npmrc');
  const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
  const value = new RegExp(`^\\s*${key}\\s*=\\s*"?([^"\\r\\n]+)`, 'm').exec(text)?.[1];
  return value?.trim().replace(/^~/, () => homeIn(env));
}

function pnpmStore(env: Environment): string {
  const data = process.platform === 'darwin' ? join(homeIn(env), 'Library') : xdgIn(env, 'DATA');
  const usual = join(env.PNPM_HOME || join(data, 'pnpm'), 'store');
  return env.npm_config_store_dir || npmSetting(env, 'store-dir') || usual;
}

/** By the tool that fills them. Folders of programs and settings, such as `.cargo/bin`, are left out. */
function cachesByTool(env: Environment): Record<string, string[]> {
  const under = (folder: string, ...names: string[]): string[] => names.map((n) => join(folder, n));
  const home = homeIn(env);
  const data = xdgIn(env, 'DATA');
  return {
    npm: [npmSetting(env, 'cache') ?? join(home, '.npm')],
    pnpm: [pnpmStore(env)],
    yarn: under(home, '.yarn/berry'),
    bun: under(home, '.bun/install/cache'),
    uv: under(data, 'uv/python'),
    pipenv: under(data, 'virtualenvs'),
    go: under(env.GOPATH?.split(delimiter)[0] || join(home, 'go'), 'pkg'),
    cargo: under(env.CARGO_HOME || join(home, '.cargo'), 'registry', 'git'),
    mvn: under(home, '.m2/repository', '.m2/wrapper'),
    java: under(
      env.GRADLE_USER_HOME || join(home, '.gradle'),
      ...['caches', 'wrapper', 'daemon', 'native', 'jdks', 'notifications', 'workers', '.tmp'],
    ),
    dotnet: under(home, '.nuget/packages'),
    bundle: under(home, '.bundle/cache'),
  };
}

export function cacheRules(env: Environment): Rule[] {
  const folders = env.PATH?.split(delimiter) ?? [];
  const isInstalled = (tool: string): boolean => folders.some((at) => existsSync(join(at, tool)));
  const byTool = Object.entries(cachesByTool(env));
  const general = [
    xdgIn(env, 'CACHE'),
    ...(process.platform === 'darwin' ? [join(homeIn(env), 'Library/Caches')] : []),
    ...Object.entries(env).flatMap(([name, value]) => (CACHE_VARIABLE.test(name) ? value : [])),
  ];
  const used = [...general, ...byTool.flatMap(([tool, paths]) => (isInstalled(tool) ? paths : []))];
  for (const { path } of rulesFor('write', used)) ensureExists(path);
  const cargoLock = join(env.CARGO_HOME || join(homeIn(env), '.cargo'), '.package-cache');
  return rulesFor('write', [...general, cargoLock, ...byTool.flatMap(([, paths]) => paths)]);
}

/** pnpm cannot link across mounts, and left to itself would then put its store in the checkout. */
export function cacheVariables(env: Environment, cwd: string): Record<string, string> {
  if (!existsSync(join(cwd, 'pnpm-lock.yaml'))) return {};
  const store = pnpmStore(env);
  ensureExists(store);
  return { npm_config_store_dir: store, pnpm_config_store_dir: store };
}
