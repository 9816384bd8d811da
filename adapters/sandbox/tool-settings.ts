import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { settingsText } from '../system/files.js';
import { hostsIn, partsOf } from './hosts.js';
import { rulesFor, type Rule } from './rules.js';
import { expandPath, homeIn, inHome, type Environment } from './user-places.js';

// The user's settings for git and for package managers, without which a job would install or
// commit otherwise than they do.

const GIT = ['.gitconfig', '.config/git/config'];
/** Each with the sign, among a project's files and commands, that the project uses it. */
const PACKAGE_MANAGERS: [RegExp, string[]][] = [
  [
    /package\.json|\b(p?np[mx]|yarn|bun)\b/,
    ['.npmrc', '.yarnrc', '.yarnrc.yml', '.bunfig.toml', '.config/pnpm/rc'],
  ],
  [
    /\.py\b|\b(pip|uv|poetry|conda|python3?)\b/,
    [
      '.config/pip/pip.conf',
      '.pip/pip.conf',
      'Library/Application Support/pip/pip.conf',
      '.config/uv/uv.toml',
      '.config/pypoetry/config.toml',
      '.condarc',
    ],
  ],
  [/go\.mod/, ['.config/go/env', 'Library/Application Support/go/env']],
  [/cargo/i, ['.cargo/config.toml', '.cargo/config']],
  [/pom\.xml/, ['.m2/settings.xml', '.m2/toolchains.xml']],
  [/\.gradle/, ['.gradle/gradle.properties', '.gradle/init.gradle']],
  [/Gemfile|\.gemspec/, ['.gemrc', '.bundle/config']],
  [/\.[cf]sproj/, ['.nuget/NuGet/NuGet.Config']],
];
const ANY_LOGIN = /token|password|secret|_auth|^BUNDLE_\w+__\w+:|:\/\/[^/@\s]+@/im;
const FILE_VARIABLE = /^(npm_config_userconfig|PIP_CONFIG_FILE|UV_CONFIG_FILE|GOENV)$/i;

const REGISTRY_VARIABLE = /REGISTRY|INDEX(_URL)?$|FIND_LINKS$|^GO(PROXY|SUMDB)$|_MIRROR$/i;
/** Neither a comment, nor the user's proxy, nor the name of an XML schema is a registry. */
const NO_REGISTRY = /^\s*[#;].*|^.*(https?.?proxy|^\s*proxy\s*=|xmlns|xsi:|\.xsd).*/gim;

const NAMED_FILE =
  /^\s*(?:path|excludesfile|attributesfile|hookspath|template|cafile|cert|sslcainfo)\s*=\s*"?([^"\r\n]+)/gim;
const MOST_INCLUDES = 3;

/** Lines that hold a login to a forge, or one to publish with. */
const NEEDLESS_LOGIN = new RegExp(
  [
    '^\\s*//registry\\.(npmjs\\.org|yarnpkg\\.com)/:_',
    '^\\s*(extraheader|oauth-token|smtppass|token\\s*=\\s*"?(gh|gl))',
    '^[\\w.]*(signing|ossrh|sonatype|publish|mavenCentral)[\\w.]*\\s*=',
  ].join('|'),
  'i',
);
const LOGIN_IN_SECTION = /(?<=^\s*\[url\s+"https?:\/\/)[^/@\s]+@/i;

const withoutLogins = (text: string): string =>
  text
    .split('\n')
    .filter((line) => !NEEDLESS_LOGIN.test(line))
    .map((line) => line.replace(LOGIN_IN_SECTION, ''))
    .join('\n');

function withNamedFiles(file: string, env: Environment, depth = 0): string[] {
  const named = [...(depth < MOST_INCLUDES ? settingsText(file) : '').matchAll(NAMED_FILE)];
  const paths = named.flatMap(([, path = '']) => expandPath(path.trim(), env, dirname(file)) ?? []);
  return [file, ...paths.flatMap((path) => withNamedFiles(path, env, depth + 1))];
}

export const packageSettings = (env: Environment): string[] => [
  ...PACKAGE_MANAGERS.flatMap(([, paths]) => paths.map((path) => inHome(env, path))),
  ...(env.CARGO_HOME ? [join(env.CARGO_HOME, 'config.toml')] : []),
  ...Object.entries(env).flatMap(([name, value]) => (FILE_VARIABLE.test(name) && value) || []),
];

/** The registries that the user's settings and variables name. */
export function ownRegistries(env: Environment): string[] {
  const settings = packageSettings(env).map((file) => settingsText(file).replace(NO_REGISTRY, ''));
  const variables = Object.entries(env).filter(([name]) => REGISTRY_VARIABLE.test(name));
  return hostsIn([...settings, ...variables.map(([, value]) => value)].join('\n'));
}

/** pip and Go log in to private registries with this file. Its other logins are none of a job's business. */
const loginsFor = (netrc: string, registries: string[]): string =>
  netrc
    .split(/(?=\b(?:machine|default)\s)/)
    .filter((entry) => registries.includes(/^machine\s+(\S+)/.exec(entry)?.[1] ?? ''))
    .join('');

/** The settings that hold a login, of package managers which the project does not use. */
export async function unusedLogins(
  env: Environment,
  evidence: () => Promise<string>,
): Promise<string[]> {
  const files = PACKAGE_MANAGERS.flatMap(([sign, paths]) =>
    paths.map((path) => ({ sign, path: inHome(env, path) })),
  ).filter(({ path }) => ANY_LOGIN.test(settingsText(path)));
  const text = files.length ? await evidence() : '';
  return files.filter(({ sign }) => !sign.test(text)).map(({ path }) => path);
}

/**
 * A file that holds a needless login is shown as a copy without it, made in `copies`. Set-up keeps
 * the login to npm, with which it may install private packages.
 */
export function settingsRules(env: Environment, copies: string, isSetUp = false): Rule[] {
  const git = [...GIT.map((path) => inHome(env, path)), env.GIT_CONFIG_GLOBAL ?? []].flat();
  const files = [...git, ...packageSettings(env)].flatMap((file) => withNamedFiles(file, env));
  const lists = ['ignore', 'attributes'].map((name) => inHome(env, `.config/git/${name}`));
  const netrc = join(homeIn(env), '.netrc');
  const registries = ownRegistries(env).map((entry) => partsOf(entry).name);
  return rulesFor('read', [...files, ...lists, netrc]).flatMap((rule, index) => {
    const text = settingsText(rule.path);
    const isWhole = isSetUp && !git.includes(rule.path);
    const shown =
      rule.path === netrc ? loginsFor(text, registries) : isWhole ? text : withoutLogins(text);
    if (rule.path === netrc && !shown) return [];
    if (shown === text) return rule;
    const standIn = join(copies, String(index));
    mkdirSync(copies, { recursive: true });
    writeFileSync(standIn, shown, { mode: 0o600 });
    return { ...rule, standIn };
  });
}
