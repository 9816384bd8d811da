import { readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { packagePath } from '../system/places.js';
import { placesOfProgram, placesOnPath, programsNamedIn } from './programs.js';
import { rulesFor, type Rule } from './rules.js';
import { hasMounts, inHome, type Environment } from './user-places.js';

// What every job sees, read-only: the system, and the tools that the user has installed.

const LINUX = [
  ...['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/libx32', '/etc', '/opt', '/sys'],
  ...['/nix', '/gnu', '/snap', '/run/current-system', '/home/linuxbrew/.linuxbrew'],
  ...['/var/lib/dpkg', '/var/lib/ca-certificates', '/var/cache/fontconfig'],
  // Often a link into /run, or under WSL into /mnt.
  '/etc/resolv.conf',
];
const MACOS = [
  ...['/usr', '/bin', '/sbin', '/etc', '/opt', '/nix', '/System', '/Library', '/Applications'],
  ...['/var/db', '/var/select', '/var/run/resolv.conf'],
];
/** Root could read these. */
const SYSTEM_SECRETS = [
  ...['shadow', 'shadow-', 'gshadow', 'gshadow-', 'ssl/private', 'pki/tls/private', 'letsencrypt'],
  ...['wireguard', 'NetworkManager/system-connections', 'kubernetes', 'rancher', 'krb5.keytab'],
].map((name) => join('/etc', name));

/** From the home folder. */
const INSTALLED = [
  '.nvm .fnm .local/share/fnm .volta .nodenv n .bun .deno/bin .yarn/bin .local/share/pnpm',
  '.asdf .tool-versions .local/share/mise .config/mise .proto .nix-profile',
  '.pyenv .local/lib .local/pipx .local/share/pipx .local/share/uv/tools .local/share/pypoetry',
  '.rye .pixi miniconda3 anaconda3 miniforge3 mambaforge micromamba .conda/envs',
  '.rustup .cargo/bin go/bin sdk .goenv .gvm .sdkman .jenv .jdks .dotnet',
  '.rbenv .rvm .rubies .gem/ruby .local/share/gem/ruby .ghcup .opam .juliaup .swiftly',
].flatMap((names) => names.split(' '));

/** Each names files or folders that a tool must read. */
const PLACE_VARIABLE = new RegExp(
  `^(${[
    '(NVM|FNM|ASDF|ASDF_DATA|MISE_DATA|SDKMAN)_DIR|(PYENV|RBENV|NODENV|GOENV|DOTNET|FLUTTER)_ROOT',
    '(VOLTA|PNPM|RUSTUP|JAVA|M2|MAVEN|GRADLE|GEM|ANDROID|CUDA)_HOME|GOROOT|BUN_INSTALL',
    'VIRTUAL_ENV|CONDA_PREFIX|(NODE|GEM|LD_LIBRARY|LIBRARY|PKG_CONFIG)_PATH|(PYTHON|CLASS|C)PATH',
    'SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|\\w+_CA_BUNDLE|PIP_CERT|GIT_SSL_CAINFO',
    'GIT_(EXEC_PATH|CONFIG_SYSTEM)|SHELL',
  ].join('|')})$`,
);

/** What a job needs of Liza, for when Liza's own checkout is the project. */
const PACKAGE_PARTS =
  'bin dist contracts pipelines package.json oclif.manifest.json node_modules'.split(' ');

/** Each may name a program or a script that other programs start or load. */
const PROGRAM_VARIABLE =
  /^(NODE_OPTIONS|BASH_ENV|RUBYOPT|JAVA_TOOL_OPTIONS|CC|CXX|RUSTC(_WRAPPER)?|CHROME_(BIN|PATH)|\w+_EXECUTABLE_PATH)$/;

function hostKeys(): string[] {
  try {
    const names = readdirSync('/etc/ssh').filter((name) => name.endsWith('_key'));
    return names.map((name) => join('/etc/ssh', name));
  } catch {
    return [];
  }
}

export const systemRules = (): Rule[] => [
  ...rulesFor('read', hasMounts ? LINUX : MACOS),
  ...rulesFor('hidden', [...SYSTEM_SECRETS, ...hostKeys(), '/Library/Keychains']),
];

export function toolchainRules(env: Environment, isWide: (path: string) => boolean): Rule[] {
  const named = Object.entries(env)
    .filter(([name]) => PLACE_VARIABLE.test(name))
    .flatMap(([, value = '']) => value.split(delimiter))
    .filter((path) => path.startsWith('/') && !isWide(path));
  const loaded = Object.entries(env).flatMap(([name, value = '']) =>
    PROGRAM_VARIABLE.test(name) ? programsNamedIn(value, env) : [],
  );
  return rulesFor('read', [
    ...INSTALLED.map((path) => inHome(env, path)),
    ...named,
    ...loaded.flatMap((program) => placesOfProgram(program, isWide)),
    ...placesOnPath(env, isWide),
    ...placesOfProgram(process.execPath, isWide),
    // Whole, because a build or an upgrade replaces its parts under a running job.
    ...(isWide(packagePath()) ? PACKAGE_PARTS : ['.', 'node_modules']).map((it) => packagePath(it)),
    // Installed beside other packages, Liza has its dependencies among them.
    /^.*\/node_modules(?=\/)/.exec(packagePath())?.[0],
  ]);
}
