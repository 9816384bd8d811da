import { posix } from 'node:path';

/**
 * Folders that set-up fills. They are never committed, so a name that
 * can also hold a person's source, such as `target` or `vendor`, must not be here.
 */
export const DEPENDENCY_FOLDERS: readonly string[] = ['node_modules', '.venv'];

export const isDependencyFolder = (path: string): boolean =>
  path.split('/').some((segment) => DEPENDENCY_FOLDERS.includes(segment));

// Ecosystems that Liza does not detect are here too: a configured set-up command may serve them.
const MANIFEST_NAMES = new Set(
  [
    'package.json package-lock.json npm-shrinkwrap.json .npmrc .nvmrc .node-version',
    'pnpm-lock.yaml pnpm-workspace.yaml .pnpmfile.cjs yarn.lock .yarnrc .yarnrc.yml',
    'bun.lock bun.lockb bunfig.toml deno.json deno.lock',
    'pyproject.toml setup.py setup.cfg uv.lock uv.toml poetry.lock poetry.toml',
    'Pipfile Pipfile.lock pdm.lock .python-version environment.yml',
    'go.mod go.sum go.work go.work.sum Cargo.toml Cargo.lock rust-toolchain rust-toolchain.toml',
    'Makefile makefile GNUmakefile .tool-versions mise.toml .gitmodules',
    'Gemfile Gemfile.lock composer.json composer.lock mix.exs mix.lock',
    'pom.xml build.gradle build.gradle.kts settings.gradle settings.gradle.kts global.json',
  ].flatMap((names) => names.split(' ')),
);

const MANIFEST_PATHS =
  /(requirements|constraints)[^/]*\.txt$|(^|\/)requirements\/.*\.txt$|(^|\/)patches\/.*\.patch$|\.(gemspec|[cfv][sb]proj)$/;

/** Whether a change to this file calls for set-up again. */
export const isManifest = (path: string): boolean =>
  MANIFEST_NAMES.has(posix.basename(path)) || MANIFEST_PATHS.test(path);
